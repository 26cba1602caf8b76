#pragma once

#include <array>
#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "emulator/sim/model/clock.h"
#include "emulator/sim/model/signal.h"

namespace troop::sim {

inline constexpr int kSystemPid = 612;

enum class Buffer { kMain, kRadio, kEvents, kSystem, kCrash };
inline constexpr std::array<std::string_view, 5> kBufferNames = {"main", "radio", "events",
                                                                 "system", "crash"};

struct LogEntry {
  Buffer buffer = Buffer::kMain;
  WallTime time;
  int pid = 0;
  int uid = 0;
  char priority = 'I';
  std::string tag;
  std::string message;
  std::string payload;  // as logd stores it

  std::string Binary() const;      // as `logcat -B` writes it
  std::string Threadtime() const;  // as `logcat -v threadtime` does
};

struct EventTag {
  int number;
  std::string_view name;
};

// A device's log buffers, of which it keeps the newest entries.
class Log {
 public:
  struct Writer {
    int pid = kSystemPid;
    int uid = 1000;
  };

  explicit Log(const Clock& clock) : clock_(clock) {}

  void Write(Buffer buffer, Writer writer, char priority, std::string_view tag,
             std::string_view message);
  void Event(EventTag tag, std::initializer_list<std::variant<int, std::string_view>> values);

  // Moves all that has been written so far into the past.
  void Backdate(Duration age);
  void Clear(Buffer buffer);

  const std::deque<LogEntry>& history() const { return history_; }
  Signal<const LogEntry&>& written() { return written_; }

 private:
  void Append(LogEntry entry);

  const Clock& clock_;
  std::deque<LogEntry> history_;
  Signal<const LogEntry&> written_;
};

// The time in UTC, the device's zone, as strftime formats it.
std::string FormatTime(WallTime time, const char* format);

}  // namespace troop::sim
