#include "emulator/android/logcat/report_assembler.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "emulator/android/logcat/java_trace.h"
#include "emulator/android/logcat/tombstone.h"

namespace troop::android {
namespace {

constexpr std::size_t kLongestLine = 8 << 10;
constexpr std::size_t kLongestBody = 128 << 10;
constexpr std::size_t kLongestTombstoneHead = 4 << 10;
constexpr std::size_t kMostWriters = 16;

// "ANR in" follows am_anr only once the stacks of many processes have been dumped.
constexpr auto kLongestGapBetweenParts = std::chrono::minutes(2);
constexpr auto kLongestGapBetweenLines = std::chrono::seconds(10);

bool AreWithin(LogTime gap, LogTime a, LogTime b) {
  return a == LogTime() || b == LogTime() || std::chrono::abs(a - b) <= gap;
}

bool IsFrom(const LogEntry& entry, std::string_view tag) {
  return entry.tag == tag || entry.tag.empty();
}

bool MayTellOfFault(const LogEntry& entry) {
  if (IsFrom(entry, "DEBUG")) return true;  // Tombstones were mere information before API 23.
  return (entry.level == 'E' || entry.level == 'F') &&
         (entry.tag == "AndroidRuntime" || entry.tag == "ActivityManager" || entry.tag == "libc");
}

bool MayName(const Report& report, std::string_view process) {
  return report.process_may_be_cut ? process.ends_with(report.process) : process == report.process;
}

bool HaveOneSubject(const Report& a, const Report& b) {
  const bool same_process =
      a.pid != 0 && b.pid != 0 ? a.pid == b.pid : MayName(a, b.process) || MayName(b, a.process);
  return a.kind == b.kind && same_process && AreWithin(kLongestGapBetweenParts, a.time, b.time);
}

// An event's values, without the brackets. A text log cuts a long one short.
Cursor EventValues(const LogEntry& entry) {
  std::string_view values = entry.message.substr(1, kLongestLine);
  if (values.ends_with(']')) values.remove_suffix(1);
  return Cursor(values);
}

// `message,file,line[,recoverable]`, where only the message has commas of its own.
std::string_view CrashMessage(std::string_view values) {
  int numbers = 0;
  for (; numbers < 2 && Contains(values, ","); ++numbers) {
    const std::size_t comma = values.rfind(',');
    if (!WholeNumber(values.substr(comma + 1))) break;
    values = values.substr(0, comma);
  }
  if (numbers > 0) values = values.substr(0, values.rfind(','));
  return values == "NULL" ? "" : values;
}

// Returns false if the line lies past the end of the body.
bool Extend(Report& report, std::string_view line) {
  Cursor text(TrimBlanks(line));
  if (report.kind == FaultKind::kNative) {
    const bool is_frame = IsNativeFrame(line);
    if (report.has_frames && !is_frame) return false;
    report.has_frames = is_frame;
    // It asks for a dump and no more, as `debuggerd PID` and the warnings of fdsan do.
    report.survived |= text.Skip("signal ") && text.Number() && text.Skip(" (<debuggerd signal>)");
  } else if (report.process.empty() && text.Skip("Process: ")) {
    report.process = text.Until(", ");
  }
  if (report.pid == 0 && text.Skip("PID: ")) report.pid = text.Number().value_or(0);
  if (report.body.size() < kLongestBody) report.body.append(line).append("\n");
  return true;
}

}  // namespace

ReportAssembler::Update ReportAssembler::Add(const LogEntry& entry) {
  if (MayTellOfFault(entry)) {
    Cursor lines(entry.message);
    do {
      AddLine(entry, lines.Line().substr(0, kLongestLine));
    } while (!lines.done());
  } else if (entry.tag == "am_crash" && entry.message.starts_with('[')) {
    AddCrashEvent(entry);
  } else if (entry.tag == "am_anr" && entry.message.starts_with('[')) {
    AddAnrEvent(entry);
  } else if (entry.tag.ends_with("tombstoned") && entry.message.starts_with("Tombstone written")) {
    EndTombstone();
  }
  return std::exchange(update_, {});
}

// [pid,user,process,flags,exception,message,file,line]
void ReportAssembler::AddCrashEvent(const LogEntry& entry) {
  Cursor values = EventValues(entry);
  const std::optional<int> pid = WholeNumber(values.Until(","));
  if (!pid || !values.SkipPast(",")) return;
  Report subject{.pid = *pid, .process = std::string(values.Until(",")), .time = entry.time};
  values.SkipPast(",");
  const std::string_view type = values.Until(",");
  const std::string_view message = CrashMessage(values.rest());
  if (type == "Native crash") {
    subject.kind = FaultKind::kNative;
    subject.pid = 0;  // The event has its caller's, and system_server reports these to itself.
    AddEvent(subject, entry, {.type = SignalNamed(message)});
  } else {
    AddEvent(subject, entry, {.type = std::string(type), .message = std::string(message)});
  }
}

// [user,pid,process,flags,reason]
void ReportAssembler::AddAnrEvent(const LogEntry& entry) {
  Cursor values = EventValues(entry);
  values.SkipPast(",");
  const std::optional<int> pid = WholeNumber(values.Until(","));
  const std::string process(values.Until(","));
  if (!pid || !values.SkipPast(",")) return;
  AddEvent({.kind = FaultKind::kAnr, .pid = *pid, .process = process, .time = entry.time}, entry,
           {.message = std::string(values.rest())});
}

void ReportAssembler::AddEvent(const Report& subject, const LogEntry& entry, Cause summary) {
  Report& report = Join(subject, &Report::event);
  report.event = fmt::format("{}: {}\n", entry.tag, entry.message.substr(0, kLongestLine));
  report.summary = std::move(summary);
  // The system hears of a crash only after its body has been logged.
  if (report.kind == FaultKind::kNative ? report.has_frames : !report.body.empty()) {
    report.complete = true;
  }
}

void ReportAssembler::AddLine(const LogEntry& entry, std::string_view line) {
  const Cursor text(TrimBlanks(line));
  if (IsFrom(entry, "libc") && AddSignal(entry, text)) return;
  if (IsFrom(entry, "DEBUG") && BeginTombstone(entry, text)) return;
  if (IsFrom(entry, "AndroidRuntime")) BeginJava(entry, text.rest());
  if (IsFrom(entry, "ActivityManager")) BeginAnr(entry, text);
  Writer* writer = FindWriter(entry);
  if (writer == nullptr) return;
  writer->time = entry.time;
  update_.report = writer->report;
  if (!Extend(*writer->report, line)) {
    writer->report->complete = true;
    writer->report.reset();
  }
}

// Fatal signal 6 (SIGABRT), code -1 (SI_QUEUE) in tid 12 (thread), pid 10 (process)
bool ReportAssembler::AddSignal(const LogEntry& entry, Cursor line) {
  const std::string_view whole_line = line.rest();
  if (!line.Skip("Fatal signal ")) return false;
  Report subject{.kind = FaultKind::kNative, .pid = entry.pid, .time = entry.time};
  // Before API 27 it names the thread alone, and the main thread has its process's name.
  const bool names_process = line.SkipPast("), pid ");
  const std::optional<int> id =
      names_process || line.SkipPast(" in tid ") ? line.Number() : std::nullopt;
  if (id && (names_process || *id == entry.pid) && line.Skip(" (")) {
    subject.pid = *id;
    subject.process = line.Until(")");
    subject.process_may_be_cut = true;
  }
  // A tombstone file ends with its process's log, which tells of the same signal again.
  const bool is_echo = std::ranges::any_of(reports_, [&](const auto& report) {
    return report->time == LogTime() && entry.time != LogTime() && HaveOneSubject(*report, subject);
  });
  if (!is_echo) Join(subject, &Report::signal).signal = fmt::format("{}\n", whole_line);
  return true;
}

void ReportAssembler::BeginJava(const LogEntry& entry, std::string_view line) {
  const bool in_system = line.starts_with("*** FATAL EXCEPTION IN SYSTEM PROCESS");
  // An excerpt may have lost the header. But what follows other words is no crash.
  const bool is_first =
      !entry.tag.empty() && std::exchange(last_runtime_pid_, entry.pid) != entry.pid;
  if (in_system || line.starts_with("FATAL EXCEPTION") ||
      (is_first && FindWriter(entry) == nullptr &&
       (NamesThrowable(line) || line.starts_with("Process: ")))) {
    BeginBody({.pid = entry.pid, .process = in_system ? "system_server" : "", .time = entry.time},
              entry);
  }
}

// pid: 10, tid: 12, name: thread  >>> process <<<
bool ReportAssembler::BeginTombstone(const LogEntry& entry, Cursor line) {
  const std::string whole_line = std::string(line.rest()) + "\n";
  if (line.Skip("*** *** ***")) {
    tombstone_head_ = whole_line;
    return true;
  }
  const std::optional<int> pid = line.Skip("pid: ") ? line.Number() : std::nullopt;
  if (!pid || !line.SkipPast(">>> ")) {
    if (tombstone_head_.size() > kLongestTombstoneHead) tombstone_head_.clear();
    if (!tombstone_head_.empty()) tombstone_head_ += whole_line;
    return false;
  }
  const Report subject{.kind = FaultKind::kNative,
                       .pid = *pid,
                       .process = std::string(line.Until(" <<<")),
                       .time = entry.time};
  // Each of a tombstone's other threads begins with such a line too, but with no stars.
  if (tombstone_head_.empty() && std::ranges::any_of(reports_, [&](const auto& report) {
        return !report->body.empty() && HaveOneSubject(*report, subject);
      })) {
    return true;
  }
  BeginBody(subject, entry).body = std::exchange(tombstone_head_, {}) + whole_line;
  return true;
}

// ANR in process (component)
void ReportAssembler::BeginAnr(const LogEntry& entry, Cursor line) {
  if (!line.Skip("ANR in ")) return;
  Cursor later_lines(entry.message);
  const int pid = later_lines.SkipPast("\nPID: ") ? later_lines.Number().value_or(0) : 0;
  BeginBody({.kind = FaultKind::kAnr,
             .pid = pid,
             .process = std::string(line.Word()),
             .time = entry.time},
            entry);
}

Report& ReportAssembler::BeginBody(const Report& subject, const LogEntry& entry) {
  Report& report = Join(subject, &Report::body);
  if (Writer* earlier = FindWriter(entry)) earlier->report.reset();
  if (writers_.size() == kMostWriters) writers_.pop_back();
  writers_.push_front({entry.pid, entry.tid, std::string(entry.tag), entry.time, update_.report});
  return report;
}

// tombstoned does not say whose it has written.
void ReportAssembler::EndTombstone() {
  const auto writer = std::ranges::find_if(
      writers_, [](const Writer& each) { return each.report && each.report->has_frames; });
  if (writer == writers_.end()) return;
  writer->report->complete = true;
  update_.report = writer->report;
}

ReportAssembler::Writer* ReportAssembler::FindWriter(const LogEntry& entry) {
  const auto writer = std::ranges::find_if(writers_, [&](const Writer& each) {
    return each.report && each.pid == entry.pid && each.tid == entry.tid && each.tag == entry.tag &&
           AreWithin(kLongestGapBetweenLines, each.time, entry.time);
  });
  return writer == writers_.end() ? nullptr : &*writer;
}

Report& ReportAssembler::Join(const Report& subject, std::string Report::* part) {
  const auto found = std::ranges::find_if(reports_, [&](const auto& report) {
    return !report->survived && ((*report).*part).empty() && HaveOneSubject(*report, subject);
  });
  if (found == reports_.end()) {
    if (reports_.size() == memory_) reports_.pop_front();
    update_ = {reports_.emplace_back(std::make_shared<Report>(subject)), true};
    return *update_.report;
  }
  update_ = {*found};
  Report& report = **found;
  if (report.pid == 0) report.pid = subject.pid;
  if (!subject.process.empty() && (report.process.empty() || report.process_may_be_cut)) {
    report.process = subject.process;
    report.process_may_be_cut = subject.process_may_be_cut;
  }
  return report;
}

}  // namespace troop::android
