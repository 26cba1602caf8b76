#pragma once

#include <optional>
#include <string_view>

#include "emulator/android/logcat/cursor.h"
#include "emulator/android/logcat/log_entry.h"

namespace troop::android {

// Reads any of logcat's `-v` formats, Android Studio's, or bare text such as a tombstone. Each
// line is judged alone, since a bug report mixes them. The text must outlive the entries.
class TextLog {
 public:
  explicit TextLog(std::string_view text) : lines_(text) {}

  // One entry for each line.
  std::optional<LogEntry> Next();

 private:
  Cursor lines_;
  LogEntry last_;
  bool in_long_entry_ = false;         // `-v long` puts a header on a line of its own
  std::optional<std::size_t> indent_;  // of the lines that go on with Android Studio's entry
};

// Reads `1700000000.123`, with any number of decimals or none.
std::optional<LogTime> ReadSeconds(Cursor& text);

}  // namespace troop::android
