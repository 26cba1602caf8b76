#include "emulator/android/launch/sdk.h"

#include <algorithm>
#include <cstring>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include "emulator/android/discovery.h"
#include "emulator/android/shell_output.h"
#include "emulator/child_process.h"
#include "emulator/error.h"
#include "emulator/patience.h"
#include "emulator/scratch_folder.h"
#include "emulator/text.h"
#include "emulator/this_host.h"

namespace troop::android {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// NAME.ini says where the folder is.
fs::path FindAvdFolder(const std::string& name) {
  constexpr std::pair<const char*, const char*> kHomes[] = {{"ANDROID_AVD_HOME", ""},
                                                            {"ANDROID_PREFS_ROOT", "avd"},
                                                            {"ANDROID_PREFS_ROOT", ".android/avd"},
                                                            {"ANDROID_SDK_HOME", "avd"},
                                                            {"ANDROID_SDK_HOME", ".android/avd"},
                                                            {"HOME", ".android/avd"},
                                                            {"ANDROID_EMULATOR_HOME", "avd"}};
  for (const auto& [variable, below] : kHomes) {
    if (Variable(variable).empty()) continue;
    const fs::path home = fs::path(Variable(variable)) / below;
    auto pointer = ReadIni(home / (name + ".ini"));
    if (pointer.empty()) continue;
    std::error_code missing;
    for (const fs::path& folder : {fs::path(pointer["path"]), home / (name + ".avd")}) {
      if (is_directory(folder, missing)) return folder;
    }
  }
  return {};
}

// "2048", "2048M" and "2 GB" are the same.
std::optional<std::uint64_t> ParseMemory(const std::string& text) {
  static const RE2 kSize(R"((?i)(\d{1,7}) *(?:M|(G))?B?)");
  std::uint64_t count = 0;
  std::string giga;
  if (!RE2::FullMatch(text, kSize, &count, &giga) || count == 0) return std::nullopt;
  return count << (giga.empty() ? 20 : 30);
}

void ReadFolder(Avd& avd) {
  avd.config = ReadIni(avd.folder / "config.ini");
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(avd.folder / "snapshots", missing)) {
    if (exists(entry.path() / "snapshot.pb", missing)) {
      avd.snapshots.push_back(entry.path().filename());
    }
  }
  std::ranges::sort(avd.snapshots);
}

}  // namespace

std::optional<fs::path> FindInSdk(const std::string& relative) {
  for (const char* variable : {"ANDROID_HOME", "ANDROID_SDK_ROOT"}) {
    const std::string root = Variable(variable);
    if (root.empty()) continue;
    if (auto program = FindProgram({(fs::absolute(root) / relative).string()})) return program;
  }
  return std::nullopt;
}

fs::path FindEmulator(const std::string& wanted) {
  if (!wanted.empty()) {
    const bool on_path = wanted.find('/') == std::string::npos;
    const auto program = FindProgram({on_path ? wanted : fs::absolute(wanted).string()});
    if (!program) throw BadInput("cannot run the emulator " + wanted);
    return *program;
  }
  // The SDK's comes first, since PATH often holds the obsolete one in tools/.
  if (const auto program = FindInSdk("emulator/emulator")) return *program;
  if (const auto program = FindProgram({"emulator"})) return *program;
  throw std::runtime_error(
      "found no emulator: set ANDROID_HOME to an SDK that has one (`sdkmanager emulator`), or give "
      "--emulator PROGRAM");
}

// Some versions put log lines among the names.
std::vector<std::string> ParseAvdNames(const std::string& output) {
  static const RE2 kName(R"([\w.-]+)");
  std::vector<std::string> names = absl::StrSplit(output, '\n');
  std::erase_if(names, [](const std::string& line) { return !RE2::FullMatch(line, kName); });
  return names;
}

std::vector<std::string> ListAvds(const fs::path& emulator) {
  const ScratchFolder folder;
  const fs::path log = folder.path() / "log";
  const ChildProcess lister(
      {.command = {emulator, "-list-avds"}, .output = log, .scratch = folder.path()});
  WaitFor([&] { return lister.ExitStatus().has_value(); }, 60s);
  const std::string output = ReadFile(log, 1 << 20);
  if (lister.ExitStatus() != 0) {
    throw std::runtime_error(
        fmt::format("`{} -list-avds` failed: {}", emulator.string(), Excerpt(output)));
  }
  return ParseAvdNames(output);
}

Avd ReadAvd(const std::string& name, const std::vector<std::string>& arguments) {
  Avd avd{.name = name, .folder = FindAvdFolder(name)};
  if (!avd.folder.empty()) ReadFolder(avd);
  const auto setting = [&](const char* flag, const char* key) -> std::string {
    const auto given = std::ranges::find(arguments, flag);
    if (arguments.end() - given >= 2) return given[1];
    return avd.config.contains(key) ? avd.config.at(key) : "";
  };
  if (int cores = 0; absl::SimpleAtoi(setting("-cores", "hw.cpu.ncore"), &cores) && cores > 0) {
    avd.cores = std::min(cores, 6);  // the emulator takes no more
  }
  avd.memory = ParseMemory(setting("-memory", "hw.ramSize")).value_or(avd.memory);
  return avd;
}

std::optional<std::string> KvmProblem() {
  if (access("/dev/kvm", R_OK | W_OK) == 0) return std::nullopt;
  if (errno == ENOENT) {
    return "there is no /dev/kvm: turn on virtualisation in the firmware or the VM, or give the "
           "container --device /dev/kvm";
  }
  return fmt::format("cannot open /dev/kvm ({}): join the group that owns it, and log in again",
                     std::strerror(errno));
}

}  // namespace troop::android
