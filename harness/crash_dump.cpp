#include "harness/crash_dump.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <sstream>
#include <utility>

#include <fmt/chrono.h>

#include "emulator/text.h"
#include "harness/run_folder.h"

namespace troop {
namespace {

constexpr std::size_t kLongestLine = 1'000;
constexpr std::size_t kMostReportBytes = 64 << 10;

constexpr auto kSoughtPhrases = std::to_array<std::string_view>({"[Maxim]",
                                                                 "CRASH",
                                                                 "NOT RESPONDING",
                                                                 "OOM:",
                                                                 "crashend",
                                                                 "oomend",
                                                                 "Short Msg",
                                                                 "Long Msg",
                                                                 "Build Label",
                                                                 "Build Time",
                                                                 "Build Changelist",
                                                                 "New native crash",
                                                                 "Monkey: seed",
                                                                 "Monkey aborted",
                                                                 "Monkey is over",
                                                                 "Monkey finished",
                                                                 "Events injected",
                                                                 "Events Dropped",
                                                                 "Activity of Coverage",
                                                                 "App appears",
                                                                 "Total activities",
                                                                 "Tested activities",
                                                                 "Device:"});

std::vector<std::string> StackOf(const Fault& fault) {
  std::string_view report = fault.report;
  // Android's monkey gets the trace without the lines that logcat has above it.
  const std::size_t trace = report.find('\n' + fault.causes.front().type);
  if (fault.kind == FaultKind::kJava && trace != report.npos) report.remove_prefix(trace + 1);

  std::vector<std::string> lines;
  std::istringstream text(std::string(report.substr(0, kMostReportBytes)));
  for (std::string line; std::getline(text, line);) {
    lines.push_back(line.starts_with('\t') ? '\t' + Harmless(line.substr(1)) : Harmless(line));
  }
  return lines;
}

std::string OrUnknown(const std::string& text) { return text.empty() ? "unknown" : Harmless(text); }

std::string Entry(const Fault& fault, std::string_view device_line) {
  const FaultText text(fault);
  const std::string heading = fmt::format("{} (dump time: {:%F %T})\n{}", text.process,
                                          fmt::localtime(std::time(nullptr)), device_line);
  // Maxim files a freeze as "oom", and scripts count it by that word.
  if (IsFreeze(fault.kind)) {
    return fmt::format("\noom:\n// OOM: {}// Build Time: {}\n// {}\noomend\n", heading,
                       text.build.milliseconds, text.NotResponding());
  }
  return fmt::format(
      "\ncrash:\n// CRASH: {}// Build Label: {}\n// Build Time: {}\n"
      "// Long Msg: {}\ncrashend\n",
      heading, text.build.fingerprint, text.build.milliseconds, fmt::join(text.stack, "\n// "));
}

}  // namespace

std::string Harmless(std::string_view text) {
  std::string line = Abridge(Printable(text), kLongestLine);
  for (const std::string_view phrase : kSoughtPhrases) {
    for (auto at = line.find(phrase); at != line.npos; at = line.find(phrase, at)) {
      line.insert(at + 1, "·");
    }
  }
  return line;
}

FaultText::FaultText(const Fault& fault)
    : process(fmt::format("{} (pid {})", OrUnknown(fault.process), fault.pid)),
      stack(StackOf(fault)),
      build{OrUnknown(fault.build.fingerprint), OrUnknown(fault.build.incremental),
            OrUnknown(fault.build.milliseconds)} {
  const Cause& root = fault.causes.back();
  const bool both = !root.type.empty() && !root.message.empty();
  long_message = Harmless(root.type + (both ? ": " : "") + root.message);
  short_message = root.type.empty() ? long_message : Harmless(root.type);
  if (fault.kind == FaultKind::kNative) short_message = "Native crash";
  if (stack.empty()) stack = {long_message};
}

std::string FaultText::NotResponding() const {
  return fmt::format("NOT RESPONDING: {} (stat {})", process, long_message);
}

CrashDump::CrashDump(std::filesystem::path file, std::vector<DeviceInfo> devices, std::size_t size)
    : file_(std::move(file)), devices_(std::move(devices)), room_(size) {
  if (exists(file_)) room_ -= std::min<std::size_t>(room_, file_size(file_));
}

void CrashDump::SeeFault(int lane, const Fault& fault, const std::string& title) {
  const std::string entry = Entry(
      fault, devices_.size() > 1 ? fmt::format("// Device: {}\n", devices_.at(lane).serial) : "");
  const std::scoped_lock lock(mutex_);
  const bool first = titles_.insert(title).second;
  if (room_ == 0 && !first) return;
  unwritten_ += entry;
  has_news_ = true;
  if (room_ > 0 && entry.size() >= room_) {
    unwritten_ += "\n// This file is full, so repeats are left out. summary.json counts them.\n";
  }
  room_ -= std::min(room_, entry.size());
}

void CrashDump::Flush() {
  std::unique_lock lock(mutex_);
  const std::string entries = unwritten_;
  has_news_ = false;
  lock.unlock();
  if (entries.empty() && exists(file_)) return;
  AppendWhole(file_, entries);
  lock.lock();
  unwritten_.erase(0, entries.size());
}

}  // namespace troop
