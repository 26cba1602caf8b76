#include "harness/load_gauge.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include "emulator/patience.h"
#include "fuzz/seconds.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

constexpr auto kReadEvery = 100ms;
constexpr Duration kMemory = 2s;
constexpr Duration kLongestGap = 2s;  // between readings
constexpr double kMostThrottling = 0.5;

// The kernel's own averages take a minute to move, and count tasks that wait for a disk.
double RunnableForEachCore() {
  double average = 0;
  int runnable = 1;
  std::ifstream("/proc/loadavg") >> average >> average >> average >> runnable;
  return (runnable - 1.0) / static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN));
}

// The second line ends in "total=MICROSECONDS".
Duration Throttled() {
  constexpr auto kAny = std::numeric_limits<std::streamsize>::max();
  std::ifstream pressure("/sys/fs/cgroup/cpu.pressure");
  pressure.ignore(kAny, '\n');
  std::int64_t microseconds = 0;
  pressure.ignore(kAny, '=').ignore(kAny, '=').ignore(kAny, '=').ignore(kAny, '=') >> microseconds;
  return std::chrono::microseconds(microseconds);
}

}  // namespace

void LoadGauge::Watch() {
  watcher_ = std::jthread([this](const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "load");
    while (!stop.stop_requested()) {
      Take({std::chrono::steady_clock::now(), RunnableForEachCore(), Throttled()});
      Pause(kReadEvery, stop);
    }
  });
}

void LoadGauge::Take(const Reading& reading) {
  const std::scoped_lock lock(mutex_);
  const std::optional<Reading> last = std::exchange(last_, reading);
  if (!last || reading.time <= last->time) return;
  const Duration gap = reading.time - last->time;
  const double weight = 1 - std::exp(-InSeconds(gap) / InSeconds(kMemory));
  const double throttling = InSeconds(reading.throttled - last->throttled) / InSeconds(gap);
  load_.recent = std::lerp(load_.recent, reading.load, weight);
  recent_throttling_ = std::lerp(recent_throttling_, throttling, weight);
  watched_ += gap;
  load_.mean = std::lerp(load_.mean, reading.load, InSeconds(gap) / InSeconds(watched_));
  load_.peak = std::max(load_.peak, load_.recent);

  if (limit_ == 0) return;
  if (load_.recent > limit_) {
    overload_ = fmt::format("the host had {:.1f} runnable tasks for each core", load_.recent);
  } else if (recent_throttling_ > kMostThrottling) {
    overload_ = "the container was mostly kept from running, as by a CPU quota";
  } else if (gap > kLongestGap) {
    overload_ = fmt::format("the host stood still for {:.0f} s", InSeconds(gap));
  } else {
    return;
  }
  starved_at_ = reading.time;
  load_.starved += gap;
}

std::string LoadGauge::Overload(Time now) const {
  const std::scoped_lock lock(mutex_);
  if (limit_ == 0) return "";
  // After a standstill, a lane may run before the watcher does.
  if (last_ && now - last_->time > kLongestGap) return "the host stood still";
  return now < starved_at_ + kAftermath ? overload_ : "";
}

Load LoadGauge::load() const {
  const std::scoped_lock lock(mutex_);
  return load_;
}

}  // namespace troop
