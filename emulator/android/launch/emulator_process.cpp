#include "emulator/android/launch/emulator_process.h"

#include <algorithm>
#include <fstream>
#include <span>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/android/shell_output.h"
#include "emulator/error.h"

namespace troop::android {
namespace {

using Words = std::vector<std::string>;

Words Command(const std::filesystem::path& program, const BootPlan& plan, const PortLease& ports) {
  // Without the token, -grpc would listen on every interface.
  Words words = {program,
                 "-avd",
                 plan.avd,
                 "-read-only",
                 "-no-window",
                 "-no-audio",
                 "-no-boot-anim",
                 "-port",
                 std::to_string(ports.console()),
                 "-grpc",
                 std::to_string(ports.grpc()),
                 "-grpc-use-token"};
  // Never -force-snapshot-load, with which the emulator deletes a snapshot that does not suit it.
  if (!plan.snapshot.empty()) words.insert(words.end(), {"-snapshot", plan.snapshot});
  words.insert(words.end(), plan.arguments.begin(), plan.arguments.end());
  return words;
}

// For its discovery file, its disks' overlays, and its helpers' files. It then has its own netsimd,
// too, where a shared one would end with the emulator that started it.
std::map<std::string, std::string> Confined(std::map<std::string, std::string> environment,
                                            const std::filesystem::path& folder) {
  for (const char* name : {"XDG_RUNTIME_DIR", "ANDROID_TMP", "TMPDIR"}) environment[name] = folder;
  return environment;
}

Words LinesWith(const RE2& pattern, const std::string& log) {
  Words lines = absl::StrSplit(log, '\n');
  std::erase_if(lines, [&](const std::string& line) { return !RE2::PartialMatch(line, pattern); });
  return lines;
}

std::string LastOf(Words lines) {
  constexpr std::size_t kMost = 4;
  std::ranges::transform(lines, lines.begin(), Excerpt);
  return fmt::to_string(fmt::join(std::span(lines).last(std::min(kMost, lines.size())), " "));
}

}  // namespace

void CheckEmulatorArguments(const Words& arguments) {
  static const RE2 kTroops("@.*|--?(avd|ports?|grpc|grpc-use-jwt|grpc-tls-.*|snapshot)");
  static const RE2 kHarmful("--?(wipe-data|force-snapshot-load)");
  for (const std::string& word : arguments) {
    if (word == "-qemu") return;  // the rest are QEMU's
    if (RE2::FullMatch(word, kTroops)) {
      throw BadInput(fmt::format("--emulator-arg={}: troop chooses that itself", word));
    }
    if (RE2::FullMatch(word, kHarmful)) {
      throw BadInput(fmt::format("--emulator-arg={} can erase what the AVD holds", word));
    }
  }
}

std::string ComplaintsIn(const std::string& log) {
  // The reason that there is no KVM comes some lines after the error.
  static const RE2 kTrouble("ERROR|FATAL|PANIC|^CPU acceleration status");
  static const RE2 kAny(R"(\S)");
  Words lines = LinesWith(kTrouble, log);
  if (lines.empty()) lines = LinesWith(kAny, log);
  // It says this of each port that troop gives it.
  std::erase_if(lines, [](auto& line) { return line.find("recommended range") != line.npos; });
  return LastOf(std::move(lines));
}

std::optional<std::string> SnapshotProblemIn(const std::string& log) {
  // An AVD that is set to cold boot gets only the word that -snapshot is ignored.
  static const RE2 kAfresh(
      "(?i)failed to load snapshot|ignoring -snapshot|cold boot|saved (emulator )?state|"
      "full startup");
  Words lines = LinesWith(kAfresh, log);
  // It warns of this before it has tried, if the AVD names an older version of it.
  std::erase_if(lines, [](auto& line) { return line.find("could lead to") != line.npos; });
  if (lines.empty() || log.find("Successfully loaded snapshot") != std::string::npos) return {};
  return LastOf(lines);
}

EmulatorProcess::EmulatorProcess(const std::filesystem::path& program, const BootPlan& plan,
                                 const PortLease& ports,
                                 std::map<std::string, std::string> environment)
    : process_({.command = Command(program, plan, ports),
                .environment = Confined(std::move(environment), folder_.path()),
                .output = folder_.path() / "log",
                .scratch = folder_.path()}) {}

std::optional<Endpoint> EmulatorProcess::endpoint() const {
  const auto found = Discover(folder_.path() / "avd/running");
  return found.empty() ? std::nullopt : std::optional(found.begin()->second);
}

std::optional<std::string> EmulatorProcess::Obituary() const {
  const std::optional<int> status = process_.ExitStatus();
  if (!status) return std::nullopt;
  const std::string words = Complaints();
  return fmt::format("the emulator {}{}{}",
                     *status > 128 ? fmt::format("was killed by signal {}", *status - 128)
                                   : fmt::format("exited with status {}", *status),
                     words.empty() ? "" : ", having said: ", words);
}

// Its end, at most.
std::string EmulatorProcess::Log() const {
  constexpr std::streamoff kMost = 1 << 20;
  std::ifstream file(folder_.path() / "log", std::ios::ate);
  std::string text(std::clamp<std::streamoff>(file.tellg(), 0, kMost), '\0');
  file.seekg(-std::ssize(text), std::ios::cur).read(text.data(), std::ssize(text));
  return text;
}

}  // namespace troop::android
