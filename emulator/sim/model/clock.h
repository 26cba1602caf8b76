#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace troop::sim {

using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;
using WallTime = std::chrono::system_clock::time_point;
using Task = std::function<void()>;

// Time as the simulated phones see it. It moves only when told to, so a test can run minutes in
// milliseconds. Like everything in the simulator, it is for one thread at a time.
class Clock {
 public:
  Time now() const { return now_; }
  Duration uptime() const { return now_ - start_; }
  WallTime wall() const { return wall_start_ + uptime(); }

  // Runs, in order, every task that is due by `time`.
  void AdvanceTo(Time time);

  std::optional<Time> NextDue();

 private:
  friend class Timers;
  struct Entry {
    std::weak_ptr<void> owner;
    Task task;
  };

  const Time start_ = std::chrono::steady_clock::now();
  const WallTime wall_start_ = std::chrono::system_clock::now();
  Time now_ = start_;
  std::multimap<Time, Entry> entries_;
};

// Tasks for later, which die with their owner.
class Timers {
 public:
  explicit Timers(Clock& clock) : clock_(clock) {}
  Timers(const Timers&) = delete;
  Timers& operator=(const Timers&) = delete;

  // Never runs the task before it returns, even with no delay.
  void After(Duration delay, Task task);
  void Every(Duration period, Task task);
  void Cancel() { alive_.reset(); }

 private:
  Clock& clock_;
  std::shared_ptr<char> alive_;
};

}  // namespace troop::sim
