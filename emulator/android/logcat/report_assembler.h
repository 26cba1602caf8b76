#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "emulator/android/logcat/cursor.h"
#include "emulator/android/logcat/log_entry.h"
#include "emulator/android/logcat/report.h"

namespace troop::android {

// Gathers the entries that tell of one fault, from any buffer and in any order, into one report.
class ReportAssembler {
 public:
  struct Update {
    std::shared_ptr<Report> report;  // null if the entry tells of no fault
    bool is_new = false;
  };

  // A part can still join one of the last `memory` reports.
  explicit ReportAssembler(std::size_t memory) : memory_(memory) {}

  Update Add(const LogEntry& entry);

 private:
  // A thread that is writing a report's body, between the lines of any others.
  struct Writer {
    int pid = 0;
    int tid = 0;
    std::string tag;
    LogTime time{};
    std::shared_ptr<Report> report;
  };

  void AddCrashEvent(const LogEntry& entry);
  void AddAnrEvent(const LogEntry& entry);
  void AddEvent(const Report& subject, const LogEntry& entry, Cause summary);
  void AddLine(const LogEntry& entry, std::string_view line);
  bool AddSignal(const LogEntry& entry, Cursor line);
  void BeginJava(const LogEntry& entry, std::string_view line);
  bool BeginTombstone(const LogEntry& entry, Cursor line);
  void BeginAnr(const LogEntry& entry, Cursor line);
  Report& BeginBody(const Report& subject, const LogEntry& entry);
  void EndTombstone();
  Writer* FindWriter(const LogEntry& entry);

  // The report on the same subject that lacks this part, or else a new one.
  Report& Join(const Report& subject, std::string Report::* part);

  std::size_t memory_;
  std::deque<std::shared_ptr<Report>> reports_;
  std::deque<Writer> writers_;
  std::string tombstone_head_;  // from the row of stars to the line that names the process
  int last_runtime_pid_ = -1;   // of the last error from AndroidRuntime
  Update update_;
};

}  // namespace troop::android
