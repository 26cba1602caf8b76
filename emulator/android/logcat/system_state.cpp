#include "emulator/android/logcat/system_state.h"

#include "emulator/android/logcat/cursor.h"

namespace troop::android {
namespace {

constexpr auto kLongestShortage = std::chrono::seconds(10);

}  // namespace

bool SystemState::Add(const LogEntry& entry) {
  if (entry.tag == "am_low_memory") low_on_memory_at_ = entry.time;
  if (entry.tag == "am_proc_start") {
    server_pid_ = entry.pid;
    down_ = false;
  }
  if (!TellsOfDeath(entry)) return false;
  down_ = true;
  return true;
}

bool SystemState::WasLowOnMemory(LogTime time) const {
  return low_on_memory_at_ && std::chrono::abs(time - *low_on_memory_at_) <= kLongestShortage;
}

std::optional<int> SystemState::VictimOf(const LogEntry& entry) const {
  // The window manager does this to an app that it cannot reach.
  if (entry.pid == server_pid_) return KilledByWriter(entry);
  Cursor text(entry.message);
  const bool by_lmkd = entry.tag == "lowmemorykiller" && text.Skip("lmkd watchdog killed process ");
  return by_lmkd ? text.Number() : std::nullopt;
}

// Before API 28 a tool that crashes, such as the agent or uiautomator, also calls itself the
// system.
bool SystemState::TellsOfDeath(const LogEntry& entry) const {
  if (entry.tag == "Zygote") return entry.message.starts_with("Exit zygote because system server");
  return entry.pid == server_pid_ && entry.tag == "AndroidRuntime" &&
         entry.message.starts_with("*** FATAL EXCEPTION IN SYSTEM PROCESS");
}

std::optional<int> KilledByWriter(const LogEntry& entry) {
  Cursor text(entry.message);
  if (entry.tag != "Process" || !text.Skip("Sending signal. PID: ")) return std::nullopt;
  const std::optional<int> pid = text.Number();
  return text.rest() == " SIG: 9" ? pid : std::nullopt;
}

}  // namespace troop::android
