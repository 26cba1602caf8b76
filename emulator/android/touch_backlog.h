#pragma once

#include <chrono>
#include <deque>
#include <span>

#include "emulator/android/gesture.h"

namespace troop::android {

// The events that may still be in the emulator's touchscreen. It holds 64 until the guest's kernel
// takes them, and silently drops each step that does not fit, even one that lifts a finger.
// Asking the guest would cost a tree, so events that nothing confirms count for a fixed time.
class TouchBacklog {
 public:
  using Time = std::chrono::steady_clock::time_point;

  void Add(std::span<const TouchStep> steps, Time now);
  void Clear() { sent_.clear(); }

  // When all of `gesture` fits, from `now` on. One that never would waits until nothing is left.
  Time RoomFor(std::span<const TouchStep> gesture, Time now) const;

 private:
  struct Batch {
    Time taken;
    std::size_t events;
  };

  std::deque<Batch> sent_;
};

}  // namespace troop::android
