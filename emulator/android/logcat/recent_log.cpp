#include "emulator/android/logcat/recent_log.h"

#include <deque>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "emulator/android/logcat/binary_log.h"
#include "emulator/android/logcat/cursor.h"
#include "emulator/android/logcat/java_trace.h"
#include "emulator/text.h"

namespace troop::android {
namespace {

constexpr std::size_t kHalfBytes = 32 << 10;
constexpr std::size_t kMostLines = 400;

std::string ThreadtimePrefix(const LogEntry& entry) {
  const auto milliseconds = std::chrono::floor<std::chrono::milliseconds>(entry.time).count();
  return fmt::format(
      "{:%m-%d %H:%M:%S}.{:03} {:5} {:5} {} {:8}: ", fmt::gmtime(milliseconds / 1000),
      milliseconds % 1000, entry.pid, entry.tid, entry.level, ValidUtf8(entry.tag));
}

}  // namespace

void RecentLog::Add(std::string_view record) {
  if (newer_.size() + record.size() > kHalfBytes) {
    older_.swap(newer_);
    newer_.clear();
  }
  if (newer_.empty()) newer_.reserve(kHalfBytes);
  newer_ += record;
}

template <typename Visit>
void RecentLog::ForEach(Visit visit) const {
  BinaryLog log;
  for (std::string_view bytes : {std::string_view(older_), std::string_view(newer_)}) {
    while (!bytes.empty()) {
      const std::string_view record = BinaryLog::FirstRecord(bytes);
      bytes.remove_prefix(record.size());
      if (const std::optional<LogEntry> entry = log.Decode(record)) visit(*entry);
    }
  }
}

std::string RecentLog::Text() const {
  std::deque<std::string> lines;
  ForEach([&](const LogEntry& entry) {
    const std::string prefix = ThreadtimePrefix(entry);
    Cursor message(entry.message);
    do {
      if (lines.size() == kMostLines) lines.pop_front();
      lines.push_back(fmt::format("{}{}\n", prefix, message.Line()));
    } while (!message.done());
  });
  return ValidUtf8(fmt::to_string(fmt::join(lines, "")));
}

std::string RecentLog::LastTrace(int pid, LogTime since) const {
  const auto counts = [&](const LogEntry& entry) {
    return entry.pid == pid && entry.time >= since && entry.tag != "StrictMode";
  };
  // System.err logs a trace line by line, so find the last writer of a frame and follow it alone.
  int tid = 0;
  std::string tag;
  ForEach([&](const LogEntry& entry) {
    if (!counts(entry) || !Contains(entry.message, "\tat ")) return;
    tid = entry.tid;
    tag = entry.tag;
  });
  std::string text;
  ForEach([&](const LogEntry& entry) {
    if (!counts(entry) || entry.tid != tid || entry.tag != tag) return;
    text += entry.message;
    if (!text.ends_with('\n')) text += '\n';
  });
  return ValidUtf8(LastJavaTrace(text));
}

}  // namespace troop::android
