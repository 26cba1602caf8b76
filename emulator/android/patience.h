#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>

namespace troop::android {

// Polls, ever less often, for something that sends no signal. False if the patience runs out.
inline bool WaitFor(const std::function<bool()>& ready, std::chrono::milliseconds patience) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = 1ms; !ready(); pause = std::min(pause * 2, 32ms)) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

}  // namespace troop::android
