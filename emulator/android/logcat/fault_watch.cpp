#include "emulator/android/logcat/fault_watch.h"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/format.h>

#include "emulator/android/logcat/app_processes.h"
#include "emulator/android/logcat/binary_log.h"
#include "emulator/android/logcat/recent_log.h"
#include "emulator/android/logcat/report_assembler.h"
#include "emulator/android/logcat/splice.h"
#include "emulator/android/logcat/system_state.h"
#include "emulator/android/logcat/text_log.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;

constexpr auto kDate = "date +%s.%N";
constexpr auto kLogcat = "logcat -B -b crash -b events -b system -b main";

constexpr auto kWaitForNextLine = 100ms;
constexpr auto kWaitForAnrBody = 300ms;
constexpr auto kWaitForExcuse = 200ms;  // the low-memory killer logs after it kills
constexpr auto kLongestWait = 5s;       // unwinding a large process takes seconds

// A crash handler often shows a message for three seconds before it exits.
constexpr auto kOldestTraceOfDeath = 4s;

constexpr std::size_t kReportsToRemember = 16;
constexpr std::size_t kMostPending = 64;
constexpr std::size_t kLongestDateLine = 32;
constexpr int kMostReplayed = 4;  // one for each buffer

// Log leaves out the whole trace if any cause is an UnknownHostException, or a dead system. Then
// only the event tells what it was, and a crash reporter can hold that up.
bool HasNoStack(const Report& report) {
  if (report.kind == FaultKind::kJava) return !Contains(report.body, "\tat ");
  return report.kind == FaultKind::kNative && !report.has_frames;
}

// How long after its latest line a report counts as whole.
std::chrono::milliseconds Patience(const Report& report) {
  if (report.complete) return 0ms;
  if (report.kind == FaultKind::kAnr && report.body.empty()) return kWaitForAnrBody;
  return HasNoStack(report) && report.event.empty() ? kLongestWait : kWaitForNextLine;
}

// What an app gets from any call to a system that has died, often before the log says that it has.
// A full binder buffer gives the same, but then the system lives to log the crash's event.
bool IsOfDeadSystem(const Report& report) {
  return Contains(report.body, "DeadSystemException") ||
         report.summary.type.starts_with("android.os.DeadSystem");
}

// Before API 24 a dead system has no exception of its own.
bool MayFollowFromSystemsDeath(const Report& report) {
  return report.kind == FaultKind::kDeath || IsOfDeadSystem(report) ||
         Contains(report.body, "DeadObjectException");
}

}  // namespace

class FaultWatch::Impl {
 public:
  explicit Impl(const std::vector<std::string>& packages)
      : apps_(packages.begin(), packages.end()) {}

  std::string NextCommand() {
    if (!begun()) return Command();
    splice_.BeginHistory();
    return fmt::format("{0} -t {1}; {2}; exec {0} -T {3}", kLogcat, Splice::kHistory, kDate,
                       Splice::kOverlap);
  }

  bool begun() const { return heard_at_.has_value(); }
  bool system_down() const { return system_.down() && !splice_.in_history(); }

  std::size_t Feed(std::string_view bytes, Time now, const OnEntry& on_entry) {
    ForgetOthers(now);
    std::string_view rest = bytes;
    while (TakeDate(rest, now, on_entry)) {
      const std::string_view record = BinaryLog::FirstRecord(rest);
      if (record.empty()) break;
      rest.remove_prefix(record.size());
      const std::optional<LogEntry> entry = log_.Decode(record);
      if (!entry) continue;
      if (splice_.in_history()) {
        splice_.Hold(record, entry->time);
      } else if (splice_.Admit(record, entry->time) && !IsReplayed(*entry)) {
        Add(record, *entry, now, on_entry);
      }
    }
    return bytes.size() - rest.size();
  }

  // The device's clock has moved on at least as far as ours since its last word arrived.
  void ExpectKill(std::string_view package, Time now) {
    const Time::duration since = heard_at_ ? std::max(now, *heard_at_) - *heard_at_ : 0s;
    const auto app = std::ranges::find(apps_, package, &AppProcesses::package);
    if (app != apps_.end()) app->ExpectKill(device_time_ + std::chrono::floor<LogTime>(since));
  }

  std::optional<Time> Due() const {
    std::optional<Time> due;
    for (const Pending& each : pending_) {
      if (IsFault(each)) due = std::min(each.due, due.value_or(each.due));
    }
    return due;
  }

  std::vector<Fault> Take(Time now) {
    std::vector<Fault> faults;
    for (auto each = pending_.begin(); each != pending_.end();) {
      if ((now >= each->due || each->system_down) && IsFault(*each)) {
        Fault fault = Tell(*each);
        const bool unheard = IsOfDeadSystem(*each->report) && each->report->event.empty();
        if (!each->system_down && !unheard) faults.push_back(std::move(fault));
        each = pending_.erase(each);
      } else {
        ++each;
      }
    }
    return faults;
  }

  std::string RecentText() const { return recent_.Text(); }

 private:
  struct Pending {
    std::shared_ptr<Report> report;
    Time due;
    Time deadline;
    std::vector<std::string> activities;  // each app's last, since its owner may be named later
    bool system_down = false;
  };

  // Takes the line that begins a stream's live part. Returns false if some of it has yet to come.
  bool TakeDate(std::string_view& bytes, Time now, const OnEntry& on_entry) {
    // No entry begins with two digits.
    if (bytes.size() < 2 || !WholeNumber(bytes.substr(0, 2))) return true;
    if (!Contains(bytes, "\n") && bytes.size() < kLongestDateLine) return false;
    Cursor text(bytes);
    const LogTime date = ReadSeconds(text).value_or(LogTime());
    text.Line();
    bytes = text.rest();
    begun() ? CatchUp(date, now, on_entry) : Begin(date);
    device_time_ = date;
    heard_at_ = now;
    return true;
  }

  void Begin(LogTime date) {
    live_from_ = date;
    date_error_ = date % 1s == 0s ? 1s : 0s;
    replays_left_ = kMostReplayed;
    splice_.Begin(date);
  }

  void CatchUp(LogTime date, Time now, const OnEntry& on_entry) {
    replays_left_ = 0;
    const Splice::Missed missed = splice_.EndHistory(date);
    if (!missed.unbroken) StartOver();
    for (const std::string& record : missed.records) {
      if (const auto entry = log_.Decode(record)) Add(record, *entry, now, on_entry);
    }
  }

  // Between two streams, processes came and went unseen, or a snapshot brought their pids back.
  void StartOver() {
    std::erase_if(pending_, [&](auto& each) { return !IsFault(each); });
    for (Pending& each : pending_) {
      each.report->process = apps_.at(OwnerOf(*each.report)).NameOf(*each.report);
    }
    for (AppProcesses& app : apps_) app = AppProcesses(app.package());
    assembler_ = ReportAssembler(kReportsToRemember);
    system_ = {};
  }

  // Only the first few are judged by their times, since the device's clock can be set back.
  bool IsReplayed(const LogEntry& entry) {
    if (replays_left_ == 0) return false;
    const bool is_old = entry.time < live_from_ + std::exchange(date_error_, 0s);
    replays_left_ = is_old ? replays_left_ - 1 : 0;
    return is_old;
  }

  void Add(std::string_view record, const LogEntry& entry, Time now, const OnEntry& on_entry) {
    device_time_ = entry.time;
    heard_at_ = now;
    recent_.Add(record);
    FollowSystem(entry);
    AddToReports(entry, now);
    if (on_entry) on_entry(entry);
  }

  void FollowSystem(const LogEntry& entry) {
    if (const std::optional<int> victim = system_.VictimOf(entry)) {
      for (AppProcesses& app : apps_) app.Excuse(*victim);
    }
    if (!system_.Add(entry)) return;
    for (Pending& each : pending_) each.system_down |= MayFollowFromSystemsDeath(*each.report);
  }

  void AddToReports(const LogEntry& entry, Time now) {
    for (AppProcesses& app : apps_) {
      if (const auto death = app.Add(entry)) AddDeath(app, *death, entry, now);
    }
    const auto [report, is_new] = assembler_.Add(entry);
    if (report == nullptr) return;
    if (report->kind == FaultKind::kNative && report->pid == 0) GuessPid(*report);
    if (is_new) Await(report, now);
    const auto each = std::ranges::find(pending_, report, &Pending::report);
    if (each != pending_.end()) each->due = std::min(now + Patience(*report), each->deadline);
  }

  // A native crash's event has only the name, and its tombstone may have another or be lost.
  void GuessPid(Report& report) const {
    for (const AppProcesses& app : apps_) {
      report.pid = app.PidOf(report.process).value_or(report.pid);
    }
  }

  void AddDeath(const AppProcesses& app, const AppProcesses::Death& death, const LogEntry& entry,
                Time now) {
    for (Pending& each : pending_) {
      if (each.report->pid == death.pid) each.due = std::min(each.due, now + kWaitForNextLine);
    }
    if (!death.in_front || app.IsEndExplained(death.pid)) return;
    Report report{.kind = FaultKind::kDeath, .pid = death.pid, .process = death.process};
    report.time = entry.time;
    report.body = recent_.LastTrace(death.pid, entry.time - kOldestTraceOfDeath);
    report.event = fmt::format("{}: {}\n", entry.tag, entry.message);
    report.summary.message = "the process ended with no report";
    Await(std::make_shared<Report>(std::move(report)), now).due = now + kWaitForExcuse;
  }

  Pending& Await(std::shared_ptr<Report> report, Time now) {
    if (pending_.size() == kMostPending) {
      const auto other = std::ranges::find_if(pending_, [&](auto& each) { return !IsFault(each); });
      pending_.erase(other == pending_.end() ? pending_.end() - 1 : other);
    }
    Pending& added = pending_.emplace_back(Pending{std::move(report), now, now + kLongestWait});
    added.system_down = system_.down();
    for (const AppProcesses& app : apps_) added.activities.push_back(app.last_activity());
    return added;
  }

  // A report that seems to be another package's has until its deadline to prove otherwise.
  void ForgetOthers(Time now) {
    std::erase_if(pending_, [&](auto& each) { return now > each.deadline && !IsFault(each); });
  }

  // A place in `apps_`, or its size if the report is about none of them.
  std::size_t OwnerOf(const Report& report) const {
    const auto owns = [&](const AppProcesses& app) { return !app.NameOf(report).empty(); };
    return std::ranges::find_if(apps_, owns) - apps_.begin();
  }

  // Asked again and again, since a later line may name the process or explain its end.
  bool IsFault(const Pending& each) const {
    const Report& report = *each.report;
    const std::size_t owner = OwnerOf(report);
    if (owner == apps_.size() || report.survived) return false;
    if (report.kind == FaultKind::kAnr) return true;
    if (report.kind != FaultKind::kDeath) return !apps_[owner].IsEndTold(report.pid);
    return !apps_[owner].IsEndExplained(report.pid) &&
           std::ranges::none_of(pending_, [&](const Pending& other) {
             return other.report->pid == report.pid && other.report->kind != FaultKind::kDeath &&
                    other.report->kind != FaultKind::kAnr && !other.report->survived;
           });
  }

  std::string_view DoubtOf(const Report& report, const AppProcesses& app) const {
    if (IsOfDeadSystem(report)) return "a call to the system failed, as on a full binder buffer";
    const bool wordless =
        report.kind == FaultKind::kDeath && report.body.empty() && !app.HasQuit(report.pid);
    return wordless && system_.WasLowOnMemory(report.time) ? "the device was out of memory" : "";
  }

  Fault Tell(const Pending& whole) {
    Report& report = *whole.report;
    const std::size_t owner = OwnerOf(report);
    report.process = apps_[owner].NameOf(report);
    report.activity = whole.activities[owner];
    if (report.kind != FaultKind::kAnr) apps_[owner].NoteEndTold(report.pid, report.process);
    Fault fault = report.ToFault();
    fault.log = recent_.Text();
    fault.doubt = DoubtOf(report, apps_[owner]);
    return fault;
  }

  BinaryLog log_;
  Splice splice_;
  RecentLog recent_;
  ReportAssembler assembler_{kReportsToRemember};
  std::vector<AppProcesses> apps_;
  std::deque<Pending> pending_;
  SystemState system_;

  LogTime live_from_{};
  LogTime date_error_{};  // an old `date` prints whole seconds
  int replays_left_ = 0;
  LogTime device_time_{};         // of the last entry
  std::optional<Time> heard_at_;  // when that arrived
};

FaultWatch::FaultWatch(const std::vector<std::string>& packages)
    : impl_(std::make_unique<Impl>(packages)) {}

FaultWatch::~FaultWatch() = default;

// logcat cannot start without replaying an entry, and the date tells which one is old.
std::string FaultWatch::Command() { return fmt::format("{}; exec {} -T 1", kDate, kLogcat); }

std::string FaultWatch::NextCommand() { return impl_->NextCommand(); }

bool FaultWatch::begun() const { return impl_->begun(); }

std::size_t FaultWatch::Feed(std::string_view bytes, Time now, const OnEntry& on_entry) {
  return impl_->Feed(bytes, now, on_entry);
}

bool FaultWatch::system_down() const { return impl_->system_down(); }

void FaultWatch::ExpectKill(std::string_view package, Time now) { impl_->ExpectKill(package, now); }

std::optional<FaultWatch::Time> FaultWatch::Due() const { return impl_->Due(); }

std::vector<Fault> FaultWatch::Take(Time now) { return impl_->Take(now); }

std::string FaultWatch::RecentText() const { return impl_->RecentText(); }

}  // namespace troop::android
