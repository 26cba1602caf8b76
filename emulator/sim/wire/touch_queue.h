#pragma once

#include <set>

#include "emulator/android/proto/emulator_controller.pb.h"
#include "emulator/sim/model/phone.h"

namespace troop::sim {

// The virtio queue between the emulator's touchscreen and the guest's kernel. A message becomes one
// report of several events, which is dropped whole if the queue has no room for all of them.
class TouchQueue {
 public:
  // Events keep their places for `hold`. With 0, the queue is never full.
  TouchQueue(Phone& phone, Duration hold)
      : phone_(phone), hold_(hold), timers_(phone.core().clock) {}

  void Push(const ::android::emulation::control::TouchEvent& message);

 private:
  bool Occupy(int events);

  Phone& phone_;
  Duration hold_;
  Timers timers_;
  int occupied_ = 0;
  std::set<int> down_;     // the fingers as the emulator has them, whatever it drops
  std::set<int> unknown_;  // those of them whose landing was dropped
};

}  // namespace troop::sim
