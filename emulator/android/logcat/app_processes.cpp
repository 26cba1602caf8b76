#include "emulator/android/logcat/app_processes.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "emulator/android/logcat/system_state.h"

namespace troop::android {
namespace {

constexpr std::size_t kMostProcesses = 64;
constexpr std::size_t kKernelNameSize = 15;
constexpr int kPerceptibleOomAdj = 200;  // lower ones are in front or visible

// The system ends an isolated process whenever its client lets go of it.
bool IsIsolated(int uid) { return uid % 100'000 >= 90'000; }

bool IsIsolated(std::string_view name) {
  return Contains(name, ":sandboxed_process") || std::ranges::count(name, ':') > 1;
}

// Each of the events here begins with the user.
Cursor ValuesAfterUser(const LogEntry& entry) {
  Cursor values(Cursor(entry.message).Until("]"));
  values.SkipPast(",");
  return values;
}

}  // namespace

std::optional<AppProcesses::Death> AppProcesses::Add(const LogEntry& entry) {
  if (entry.tag == "am_proc_died") return AddDeath(ValuesAfterUser(entry), entry.time);
  if (entry.tag == "am_proc_start") {
    AddStart(ValuesAfterUser(entry), entry.time);
  } else if (entry.tag == "am_kill") {  // pid,process,oom_adj,reason
    Cursor values = ValuesAfterUser(entry);
    const std::optional<int> pid = WholeNumber(values.Until(","));
    Excuse(pid, values.Until(","));
  } else if (entry.tag == "lowmemorykiller") {  // Kill 'process' (pid), ...
    Cursor text(entry.message);
    if (!text.Skip("Kill") || !text.SkipPast("'")) return std::nullopt;
    const std::string_view name = text.Until("' (");
    Excuse(text.Number(), name);
  } else if (entry.tag.starts_with("wm_") && entry.tag.ends_with("_activity")) {
    AddResume(entry);
  } else if (entry.tag == "Zygote") {  // Process PID exited cleanly (STATUS)
    Cursor text(entry.message);
    const std::optional<int> pid = text.Skip("Process ") ? text.Number() : std::nullopt;
    if (pid && text.Skip(" exited cleanly")) Mark(*pid, &Process::quit);
  } else if (entry.message.starts_with("System.exit called") ||
             KilledByWriter(entry) == entry.pid) {
    Mark(entry.pid, &Process::quit);
  }
  return std::nullopt;
}

void AppProcesses::ExpectKill(LogTime time) {
  last_kill_ = time;
  if (!first_kill_) first_kill_ = time;
  for (Process& process : processes_) {
    if (!process.kill_expected) process.kill_expected = time;
  }
}

void AppProcesses::Excuse(int pid) { Mark(pid, &Process::excused); }

std::optional<int> AppProcesses::PidOf(std::string_view name) const {
  const auto newest_first = std::views::reverse(processes_);
  const auto process = std::ranges::find(newest_first, name, &Process::name);
  return process == newest_first.end() ? std::nullopt : std::optional(process->pid);
}

std::string AppProcesses::NameOf(const Report& report) const {
  const Process* known = Find(report.pid);
  if (known != nullptr && (!known->dead || known->name.ends_with(report.process))) {
    return known->name;
  }
  if (IsOurs(report.process)) return report.process;
  if (!report.process_may_be_cut || report.process.size() != kKernelNameSize) return {};
  const std::string_view tail = Cursor(report.process).Until(":");
  if (tail.empty() || !package_.ends_with(tail)) return {};
  return package_ + report.process.substr(tail.size());
}

void AppProcesses::NoteEndTold(int pid, std::string_view name) {
  if (pid != 0) FindOrAdd(pid, name).end_told = true;
}

bool AppProcesses::IsEndTold(int pid) const {
  const Process* process = Find(pid);
  return process != nullptr && process->end_told;
}

bool AppProcesses::IsEndExplained(int pid) const {
  const Process* process = Find(pid);
  return process != nullptr && (process->excused || process->end_told);
}

bool AppProcesses::HasQuit(int pid) const {
  const Process* process = Find(pid);
  return process != nullptr && process->quit;
}

// pid,uid,process,type,component
void AppProcesses::AddStart(Cursor values, LogTime time) {
  const int pid = WholeNumber(values.Until(",")).value_or(0);
  const int uid = WholeNumber(values.Until(",")).value_or(0);
  const std::string_view name = values.Until(",");
  std::erase_if(processes_, [&](const Process& earlier) { return earlier.pid == pid; });
  // A component may name any process. WebView's sandboxes, too, are started in the app's name.
  values.SkipPast(",");
  values.Skip("{");
  const bool hosts_ours = values.Skip(package_ + '/') && !IsIsolated(uid);
  if (!IsOurs(name) && !hosts_ours) return;
  Process& process = FindOrAdd(pid, name);
  process.kill_expected = time < last_kill_ ? last_kill_ : std::nullopt;
  process.excused |= IsIsolated(uid);
}

// package/class,reason. API 21 lacks that event, and has two others with token,task,package/class.
// Later releases log those for activities that are not in front as well.
void AppProcesses::AddResume(const LogEntry& entry) {
  Cursor values = ValuesAfterUser(entry);
  if (entry.tag == "wm_set_resumed_activity") {
    focus_is_logged_ = true;
  } else if (focus_is_logged_ || !values.SkipPast(",") || !values.SkipPast(",")) {
    return;
  }
  activity_in_front_ = values.Until("/") == package_;
  if (!activity_in_front_) return;
  const std::string_view name = values.Until(",");
  last_activity_ = (package_ + '/').append(name.starts_with('.') ? package_ : "").append(name);
}

// pid,process[,oom_adj,state]
std::optional<AppProcesses::Death> AppProcesses::AddDeath(Cursor values, LogTime time) {
  const std::optional<int> pid = WholeNumber(values.Until(","));
  const std::string_view name = values.Until(",");
  if (!pid || !IsOurs(*pid, name)) return std::nullopt;
  Process& process = FindOrAdd(*pid, name);
  if (std::exchange(process.dead, true)) return std::nullopt;
  process.excused |= process.kill_expected && time >= *process.kill_expected;
  // Old releases do not say how important it was.
  const std::optional<int> oom_adj = values.Number();
  const bool in_front =
      oom_adj ? *oom_adj < kPerceptibleOomAdj : activity_in_front_ && name == package_;
  return Death{*pid, process.name, in_front};
}

void AppProcesses::Excuse(std::optional<int> pid, std::string_view name) {
  if (pid && IsOurs(*pid, name)) FindOrAdd(*pid, name).excused = true;
}

void AppProcesses::Mark(int pid, bool Process::* fact) {
  const auto process = std::ranges::find(processes_, pid, &Process::pid);
  if (process != processes_.end()) (*process).*fact = true;
}

bool AppProcesses::IsOurs(std::string_view name) const {
  return Cursor(name).Until(":") == package_;
}

bool AppProcesses::IsOurs(int pid, std::string_view name) const {
  const Process* known = Find(pid);
  return IsOurs(name) || (known != nullptr && known->name == name);
}

const AppProcesses::Process* AppProcesses::Find(int pid) const {
  const auto process = std::ranges::find(processes_, pid, &Process::pid);
  return process == processes_.end() ? nullptr : &*process;
}

AppProcesses::Process& AppProcesses::FindOrAdd(int pid, std::string_view name) {
  const auto known = std::ranges::find(processes_, pid, &Process::pid);
  if (known != processes_.end()) return *known;
  if (processes_.size() == kMostProcesses) {
    const auto ended = std::ranges::find_if(
        processes_, [](const Process& each) { return each.dead || each.excused || each.end_told; });
    processes_.erase(ended == processes_.end() ? processes_.begin() : ended);
  }
  // One whose start we did not see has run since before the watch began.
  return processes_.emplace_back(Process{.pid = pid,
                                         .name = std::string(name),
                                         .kill_expected = first_kill_,
                                         .excused = IsIsolated(name)});
}

}  // namespace troop::android
