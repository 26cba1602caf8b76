#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "imaging/ring.h"

namespace troop {

// What waits for one ring's encoder. It picks the frames that are worth encoding, and drops the
// older ones when they pile up. One thread at a time may call.
class Backlog {
 public:
  using Clock = std::chrono::steady_clock;

  struct CutRequest {
    Clip::Moment moment;
    std::function<void(Clip)> deliver;
  };

  // To be done in the order of its fields.
  struct Job {
    Frame frame;  // has no bytes if the picture stays as it is
    StepRun steps;
    std::optional<CutRequest> cut;
    bool spared = false;  // a cut needs `frame`
  };

  // 0 is no cap.
  explicit Backlog(int frames_per_second);

  // Returns the frame that this one replaces, for the caller to free outside its lock.
  Frame Show(Frame frame);
  void Mark(std::uint64_t step, Clock::time_point now);
  void Cut(std::uint64_t step, std::function<void(Clip)> deliver);

  // Whether a frame or a cut waits. Steps alone are not worth waking a thread for.
  bool HasWork() const;

  // The oldest job. Call only if HasWork().
  Job Take();

  std::uint64_t dropped() const { return dropped_; }

 private:
  void HoldNewest();
  void QueueHeld();
  Job& OpenJob();
  void Shed();

  Clock::duration interval_;
  Clock::time_point due_;  // of the next frame, were frames evenly spaced

  Frame newest_;
  bool newest_marked_ = true;  // it is held, or went into the queue

  // The frame of the latest step, while the cap keeps it out of the queue. A cut would need it.
  Job held_;

  std::deque<Job> jobs_;
  std::uint64_t dropped_ = 0;
};

}  // namespace troop
