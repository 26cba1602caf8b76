#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "emulator/device.h"
#include "emulator/screen.h"

namespace troop {

// Asks one thing at a time of a device, and waits for the answer. Calls throw std::runtime_error if
// the device is lost or stays silent.
class Interview {
 public:
  using Clock = std::chrono::steady_clock;

  struct Frames {
    int count = 0;
    Clock::time_point first;
    Frame last;
  };

  // It becomes the listener of `device`, which must outlive it.
  Interview(Device& device, std::chrono::milliseconds patience);

  ResetDone Reset(ResetKind kind, std::chrono::milliseconds patience);
  ActionDone Perform(const Action& action);

  // Tries for some seconds to get a tree. It lasts until the next call.
  const Screen& Look();

  // Waits some seconds for the first.
  Frames AwaitFrames();

  std::string degradation() const;  // as last told; empty if there is none

  const DeviceInfo& info() const { return device_.info(); }
  std::chrono::milliseconds patience() const { return patience_; }

 private:
  struct Inbox;

  bool Read();
  template <typename Answer>
  Answer Await(Ticket ticket, std::chrono::milliseconds patience);

  Device& device_;
  const std::chrono::milliseconds patience_;
  const std::shared_ptr<Inbox> inbox_;  // the device may go on filling it
  Ticket last_ticket_ = 0;
  std::optional<Screen> screen_;
};

}  // namespace troop
