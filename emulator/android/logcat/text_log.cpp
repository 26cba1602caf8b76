#include "emulator/android/logcat/text_log.h"

#include <cstdint>
#include <utility>

namespace troop::android {
namespace {

bool IsLevel(std::string_view word) {
  return word.size() == 1 && std::string_view("VDIWEFA").find(word[0]) != std::string_view::npos;
}

// Android Studio says "assert" for "fatal".
char Level(std::string_view word) { return word[0] == 'A' ? 'F' : word[0]; }

// `-v color` wraps each line in escape sequences.
std::string_view WithoutColor(std::string_view line) {
  Cursor text(line);
  while (text.Skip("\x1b[")) text.Until("m");
  return text.rest().size() == line.size() ? line : text.Until("\x1b[0m");
}

// `[2024-]01-31 23:59:59.123[ +0100]`. The year and zone change no distance between entries.
std::optional<LogTime> ReadDate(Cursor& text) {
  auto month = text.Number<std::uint16_t>();
  auto day = text.Skip("-") ? text.Number<std::uint16_t>() : std::nullopt;
  if (text.Skip("-")) month = std::exchange(day, text.Number<std::uint16_t>());
  if (!month || !day || !text.Skip(" ")) return std::nullopt;
  const auto hour = text.Number<std::uint8_t>();
  const auto minute = text.Skip(":") ? text.Number<std::uint8_t>() : std::nullopt;
  const auto seconds = text.Skip(":") ? ReadSeconds(text) : std::nullopt;
  const auto date = std::chrono::year(2000) / *month / *day;
  if (!hour || !minute || !seconds || !date.ok()) return std::nullopt;
  if (text.Skip(" +") || text.Skip(" -")) text.Word();
  return std::chrono::sys_days(date).time_since_epoch() + std::chrono::hours(*hour) +
         std::chrono::minutes(*minute) + *seconds;
}

// A date, or the seconds of `-v epoch` and `-v monotonic`. Zero if there is neither.
LogTime ReadTime(Cursor& text) {
  Cursor ahead = text;
  std::optional<LogTime> time = ReadDate(ahead.SkipSpaces());
  if (!time && Contains(Cursor(text).Word(), ".")) {
    ahead = text;
    time = ReadSeconds(ahead.SkipSpaces());
  }
  if (time) text = ahead.SkipSpaces();
  return time.value_or(LogTime());
}

// `Tag  : message`
bool ReadTagAndMessage(Cursor text, LogEntry& entry) {
  if (!Contains(text.rest(), ": ") && !text.rest().ends_with(':')) return false;
  entry.tag = text.Until(": ");
  if (text.done() && entry.tag.ends_with(':')) entry.tag.remove_suffix(1);
  entry.tag = TrimBlanks(entry.tag);
  entry.message = text.rest();
  return true;
}

// `[uid] pid tid E Tag: message`
bool ReadThreadtime(Cursor text, LogEntry& entry) {
  std::string_view pid = text.Word();
  std::string_view tid = text.Word();
  std::string_view level = text.Word();
  if (!IsLevel(level)) pid = std::exchange(tid, std::exchange(level, text.Word()));
  const std::optional<int> process = WholeNumber(pid.substr(pid.find(':') + 1));
  const std::optional<int> thread = WholeNumber(tid);
  if (!IsLevel(level) || !process || !thread) return false;
  entry.pid = *process;
  entry.tid = *thread;
  entry.level = Level(level);
  return ReadTagAndMessage(text, entry);
}

// `E/Tag([uid:] pid): message`, or with no brackets
bool ReadBrief(Cursor text, LogEntry& entry) {
  const std::string_view level = text.Until("/");
  if (!IsLevel(level)) return false;
  entry.level = Level(level);
  Cursor after_ids = text;
  const std::string_view head = after_ids.Until("):");
  const std::size_t bracket = head.rfind('(');
  const std::optional<int> pid = WholeNumber(head.substr(head.find_last_of("(: ") + 1));
  if (!pid || bracket == std::string_view::npos || Contains(head.substr(0, bracket), ": ")) {
    return ReadTagAndMessage(text, entry);
  }
  after_ids.Skip(" ");
  entry.pid = *pid;
  entry.tag = TrimBlanks(head.substr(0, bracket));
  entry.message = after_ids.rest();
  return true;
}

// `E(pid:tid) message` or `E(pid) message  (Tag)`
bool ReadThreadOrProcess(Cursor text, LogEntry& entry) {
  const std::string_view level = text.Until("(");
  const std::optional<int> pid = text.SkipSpaces().Number();
  const std::optional<int> tid = text.Skip(":") ? text.SkipSpaces().Number() : std::nullopt;
  if (!IsLevel(level) || !pid || !text.Skip(") ")) return false;
  entry.level = Level(level);
  entry.pid = *pid;
  entry.tid = tid.value_or(0);
  entry.message = text.rest();
  if (const std::size_t at = entry.message.rfind("  ("); !tid && at != std::string_view::npos) {
    entry.tag = Cursor(entry.message.substr(at + 3)).Until(")");
    entry.message = entry.message.substr(0, at);
  }
  return true;
}

// `pid-tid  Tag  package  E  message`, or before 2022 `pid-tid/package E/Tag: message`
bool ReadStudio(Cursor text, LogEntry& entry) {
  const std::optional<int> pid = text.Number();
  const std::optional<int> tid = text.Skip("-") ? text.Number() : std::nullopt;
  if (!pid || !tid) return false;
  entry.pid = *pid;
  entry.tid = *tid;
  if (text.Skip("/")) return text.SkipPast(" ") && ReadBrief(text, entry);
  entry.tag = text.Word();
  std::string_view level = text.Word();
  for (int words = 0; words < 4 && !IsLevel(level); ++words) level = text.Word();
  if (!IsLevel(level)) return false;
  text.Skip(" ");
  entry.level = Level(level);
  entry.message = text.rest();
  return true;
}

// `[uid:] pid: tid E/Tag ]`
bool ReadLongHeader(Cursor text, LogEntry& entry) {
  const std::string_view head = text.Until("/");
  const std::size_t colon = head.rfind(':');
  if (colon == std::string_view::npos || !text.rest().ends_with(" ]")) return false;
  const std::string_view process = head.substr(0, colon);
  Cursor thread(head.substr(colon + 1));
  entry.pid = WholeNumber(process.substr(process.find_last_of(": ") + 1)).value_or(0);
  entry.tid = WholeNumber(thread.Word()).value_or(0);
  if (!IsLevel(thread.rest())) return false;
  entry.level = Level(thread.rest());
  entry.tag = TrimBlanks(text.Until(" ]"));
  return true;
}

}  // namespace

std::optional<LogTime> ReadSeconds(Cursor& text) {
  const auto seconds = text.Number<std::uint32_t>();
  if (!seconds) return std::nullopt;
  LogTime time = std::chrono::seconds(*seconds);
  if (!text.Skip(".")) return time;
  for (LogTime unit(100'000); !text.done(); unit /= 10) {
    const std::optional<int> digit = WholeNumber(text.rest().substr(0, 1));
    if (!digit) break;
    time += unit * *digit;
    text = Cursor(text.rest().substr(1));
  }
  return time;
}

std::optional<LogEntry> TextLog::Next() {
  if (lines_.done()) return std::nullopt;
  const std::string_view line = WithoutColor(lines_.Line());
  Cursor text(line);
  const bool bracketed = text.Skip("[ ");
  const LogTime time = ReadTime(text);
  for (const auto read :
       {ReadThreadtime, ReadBrief, ReadStudio, ReadThreadOrProcess, ReadLongHeader}) {
    LogEntry entry{.time = time};
    if (bracketed == (read == ReadLongHeader) && read(text, entry)) {
      in_long_entry_ = bracketed;
      indent_.reset();
      return last_ = entry;
    }
  }
  if (!in_long_entry_ && !line.empty() && line[0] != ' ' && line[0] != '\t') last_ = {};
  last_.message = line;
  if (!in_long_entry_ && !last_.tag.empty() && !line.empty()) {
    const std::size_t spaces = line.size() - Cursor(line).SkipSpaces().rest().size();
    indent_ = std::min(spaces, indent_.value_or(spaces));
    last_.message.remove_prefix(*indent_);
  }
  return last_;
}

}  // namespace troop::android
