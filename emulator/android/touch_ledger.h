#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "emulator/device.h"

namespace troop::android {

// Works out which gestures arrived from the agent's count of lifted fingers. A count cannot say
// which of several gestures went missing, so the oldest are confirmed first; the totals hold.
class TouchLedger {
 public:
  // What a request to the agent waits for.
  struct Barrier {
    std::uint32_t releases = 0;
    std::uint64_t gestures = 0;  // how many had been sent by then
  };

  void Add(Ticket ticket, int releases);

  Barrier TakeBarrier();

  // Decides every gesture that was sent before `barrier`, and later ones that have arrived.
  // Without a count, the answer itself is the evidence.
  std::vector<ActionDone> Settle(Barrier barrier, std::optional<std::uint32_t> count);

  // Fails every gesture and expects a new count from 0.
  std::vector<ActionDone> Abandon();

  bool empty() const { return pending_.empty(); }
  std::size_t size() const { return pending_.size(); }
  std::uint64_t decided() const { return decided_; }

 private:
  struct Gesture {
    Ticket ticket;
    std::uint32_t releases;
  };

  std::deque<Gesture> pending_;
  std::uint64_t decided_ = 0;
  std::uint32_t seen_ = 0;       // the highest count so far
  std::uint32_t explained_ = 0;  // the part of it that no pending gesture can claim
  std::uint32_t overdue_ = 0;    // releases just given up, which may yet come
};

}  // namespace troop::android
