#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace troop {

// Polls, ever less often, for something that sends no signal. False if the patience runs out, or
// at a stop.
inline bool WaitFor(const std::function<bool()>& ready, std::chrono::milliseconds patience,
                    const std::stop_token& stop = {}) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = 1ms; !ready(); pause = std::min(pause * 2, 32ms)) {
    if (std::chrono::steady_clock::now() >= deadline || stop.stop_requested()) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

// Sleeps. False if a stop cut that short.
inline bool Pause(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace troop
