#pragma once

#include <optional>

#include "emulator/android/logcat/log_entry.h"

namespace troop::android {

// What the log says of the device as a whole, by which an app's end may be none of its doing.
class SystemState {
 public:
  // Returns whether the entry tells that system_server has died.
  bool Add(const LogEntry& entry);

  // Whether system_server has died and has yet to start a process again.
  bool down() const { return down_; }

  // Whether Android ran out of cached processes about then. The kernel's low-memory killer writes
  // to no buffer that every device has, but it takes all of those before an app in front.
  bool WasLowOnMemory(LogTime time) const;

  // The process that the entry says the system has killed, where it gives nothing but the pid.
  std::optional<int> VictimOf(const LogEntry& entry) const;

 private:
  bool TellsOfDeath(const LogEntry& entry) const;

  std::optional<int> server_pid_;
  bool down_ = false;
  std::optional<LogTime> low_on_memory_at_;
};

// The process that the entry's writer has killed with Process.killProcess, if it says so.
std::optional<int> KilledByWriter(const LogEntry& entry);

}  // namespace troop::android
