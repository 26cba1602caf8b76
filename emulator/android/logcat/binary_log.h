#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "emulator/android/logcat/log_entry.h"

namespace troop::android {

// Decodes the output of `logcat -B`, whose integers are little-endian:
//
//   u16 payload size | u16 header size | pid | tid | seconds | nanoseconds | buffer | uid ...
//   text payload:   u8 priority | tag NUL | message NUL
//   event payload:  i32 tag | one typed value, usually a list
class BinaryLog {
 public:
  // The first entry's bytes, or none if some have yet to come. Throws if this is no entry.
  static std::string_view FirstRecord(std::string_view bytes);

  // Empty for an event that troop has no use for. The entry lasts until the next call, and no
  // longer than the record.
  std::optional<LogEntry> Decode(std::string_view record);

 private:
  std::string event_text_;
};

}  // namespace troop::android
