#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "emulator/android/logcat/cursor.h"
#include "emulator/android/logcat/log_entry.h"
#include "emulator/android/logcat/report.h"

namespace troop::android {

// Follows the lives of one package's processes through the log, and judges their ends.
class AppProcesses {
 public:
  struct Death {
    int pid = 0;
    std::string process;
    bool in_front = false;
  };

  explicit AppProcesses(std::string package) : package_(std::move(package)) {}

  const std::string& package() const { return package_; }

  // Returns the death of one of the package's processes, if the entry tells of one.
  std::optional<Death> Add(const LogEntry& entry);

  // Excuses the processes that are alive at `time`, even if the log has yet to tell of them.
  void ExpectKill(LogTime time);

  // Takes the end of that process, if it is known as the package's, for the system's doing.
  void Excuse(int pid);

  // The latest process of that name, alive or dead.
  std::optional<int> PidOf(std::string_view name) const;

  // The full name of a report's process, or empty if it is not the package's.
  std::string NameOf(const Report& report) const;

  // A process ends once, so only one crash or death of each is a fault.
  void NoteEndTold(int pid, std::string_view name);
  bool IsEndTold(int pid) const;

  // Whether its end has been told, or is the doing of troop or the system.
  bool IsEndExplained(int pid) const;

  // Whether it has logged that it exits or kills itself.
  bool HasQuit(int pid) const;

  // `package/full.Class` of the package's activity that was resumed last; empty if none was seen.
  const std::string& last_activity() const { return last_activity_; }

 private:
  struct Process {
    int pid = 0;
    std::string name;
    std::optional<LogTime> kill_expected;
    bool excused = false;
    bool quit = false;
    bool end_told = false;
    bool dead = false;
  };

  void AddStart(Cursor values, LogTime time);
  void AddResume(const LogEntry& entry);
  void Mark(int pid, bool Process::* fact);
  std::optional<Death> AddDeath(Cursor values, LogTime time);
  void Excuse(std::optional<int> pid, std::string_view name);
  bool IsOurs(std::string_view name) const;
  bool IsOurs(int pid, std::string_view name) const;
  const Process* Find(int pid) const;
  Process& FindOrAdd(int pid, std::string_view name);

  std::string package_;
  std::deque<Process> processes_;  // the dead stay a while, since their reports can come late
  std::optional<LogTime> first_kill_;
  std::optional<LogTime> last_kill_;
  bool focus_is_logged_ = false;
  bool activity_in_front_ = true;
  std::string last_activity_;
};

}  // namespace troop::android
