#pragma once

#include <memory>
#include <vector>

#include "emulator/device.h"
#include "fuzz/strategy.h"

namespace troop {

inline constexpr Time kNever = Time::max();

// A state machine that never blocks. One worker at a time calls it.
class Actor {
 public:
  virtual ~Actor() = default;

  virtual void Receive(DeviceEvent event, Time now) = 0;

  // Called at the start, after events, when woken and at its deadline. Returns the next deadline.
  virtual Time Advance(Time now) = 0;
};

// Carries events and deadlines to actors through lock-free queues. Each worker owns a share of the
// actors with their deadlines, and sleeps when none has anything to do.
class Scheduler {
 public:
  enum class Clock {
    kReal,
    kVirtual,  // jumps to the next deadline when idle; it needs a single worker
  };

  // Deadlines are rounded up to this, so that one wake-up serves several.
  static constexpr Duration kTick = std::chrono::milliseconds(2);

  explicit Scheduler(int workers, Clock clock = Clock::kReal);
  ~Scheduler();

  // Before Start. Returns the actor's address. The actor must live until Stop.
  int Add(Actor& actor);

  void Start();
  void Stop();  // waits for the workers; later events are never delivered

  // Any thread may call. If one call returns before another begins, its event arrives first.
  void Post(int address, DeviceEvent event);
  void Wake(int address);

 private:
  class Worker;
  std::vector<std::unique_ptr<Worker>> workers_;
  int actors_ = 0;
};

}  // namespace troop
