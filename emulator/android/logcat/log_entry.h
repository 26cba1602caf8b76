#pragma once

#include <chrono>
#include <string_view>

namespace troop::android {

// By the device's clock, which is not ours. Zero in a format that has no times.
using LogTime = std::chrono::microseconds;

// One entry of a log, whatever its format. Its text belongs to the reader that made it.
struct LogEntry {
  LogTime time{};
  int pid = 0;
  int tid = 0;
  char level = 'F';          // V, D, I, W, E or F
  std::string_view tag;      // empty in a format that has none, such as a tombstone file
  std::string_view message;  // may have several lines; an event's values are `[a,b,c]`
};

}  // namespace troop::android
