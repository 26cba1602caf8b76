#include "harness/cli/monkey/log.h"

#include <fmt/format.h>

#include "harness/cli/monkey/flags.h"
#include "harness/crash_dump.h"

namespace troop::maxim {
namespace {

template <class... Arguments>
std::string Remark(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  return LogLine("// " + fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Java has no unsigned numbers, and -s takes the seed as it is printed.
std::int64_t Signed(std::uint64_t seed) { return static_cast<std::int64_t>(seed); }

std::string ActivityLines(const Activities::Account& activities) {
  std::string lines;
  if (!activities.total.empty()) lines += Remark("Total activities {}", activities.total.size());
  for (int number = 0; const std::string& name : activities.total) {
    lines += Remark("{} - {}", ++number, Harmless(name));
  }
  lines += Remark("Tested activities {}", activities.tested.size());
  for (int number = 0; const auto& [name, time] : activities.tested) {
    lines += Remark("{} - {}", ++number, Harmless(name));
  }
  if (const auto percent = activities.Coverage()) {
    lines += Remark("Activity of Coverage: {:#}", *percent);
  }
  return lines;
}

}  // namespace

std::string LogLine(std::string_view text) { return fmt::format("[Maxim] {}\n", text); }

std::string ErrorLine(std::string_view text) { return LogLine(fmt::format("*** ERROR {}", text)); }

std::string Opening(std::uint64_t seed, std::int64_t count, const DeviceInfo& device) {
  std::string lines = Remark("Monkey: seed={} count={}", Signed(seed), count);
  lines += LogLine(":AllowPackage: " + Harmless(device.package));
  for (const std::string& package : device.other_packages) {
    lines += LogLine(":AllowPackage: " + Harmless(package));
  }
  if (device.runs_errands) lines += LogLine(fmt::format(":IncludeCategory: {}", kLauncherCategory));
  return lines;
}

std::string FaultBlock(const Fault& fault, std::string_view serial) {
  const FaultText text(fault);
  std::string block;
  const auto add = [&](const std::string& line) { block += ErrorLine("// " + line); };
  if (!serial.empty()) add(fmt::format("Device: {}", serial));
  if (IsFreeze(fault.kind)) {
    add(text.NotResponding());
  } else {
    add("CRASH: " + text.process);
    add("Short Msg: " + text.short_message);
    add("Long Msg: " + text.long_message);
    add("Build Label: " + text.build.fingerprint);
    add("Build Changelist: " + text.build.incremental);
    add("Build Time: " + text.build.milliseconds);
  }
  for (const std::string& line : text.stack) add(line);
  return block;
}

std::string Closing(const Summary& summary, const Ending& ending) {
  std::string lines;
  FaultCounts total;
  for (std::size_t lane = 0; lane < ending.faults.size(); ++lane) {
    const auto [crashes, freezes] = ending.faults[lane];
    total.crashes += crashes;
    total.freezes += freezes;
    if (ending.faults.size() == 1) break;
    const Summary::DeviceWork& device = summary.devices.at(lane);
    lines += Remark("Device: {} events={} crashes={} anrs={}", device.serial, device.actions,
                    crashes, freezes);
  }
  if (ending.aborted) lines += Remark(": Monkey aborted due to error.");
  lines += Remark("Events injected: {}", summary.total.actions);
  lines += Remark("Monkey is over!");
  lines += ActivityLines(ending.activities);
  lines +=
      Remark("How many Events Dropped: keys={}, pointers={}, trackballs=0, flips=0, rotations=0",
             ending.dropped_keys, ending.dropped_gestures);
  if (total.crashes + total.freezes > 0) {
    lines += Remark("App appears {} crash, {} anr, monkey using seed {}!!!", total.crashes,
                    total.freezes, Signed(summary.seed));
  }
  return lines;
}

void Print(std::FILE* stream, std::string_view lines) {
  // A reader that has gone, such as `head`, does not end the run.
  std::fwrite(lines.data(), 1, lines.size(), stream);
  std::fflush(stream);
}

}  // namespace troop::maxim
