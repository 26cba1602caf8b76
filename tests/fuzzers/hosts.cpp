// What a host has for starting emulators: AVDs, the emulator's own words, and room.

#include <absl/strings/str_join.h>
#include <re2/re2.h>

#include "emulator/android/launch/emulator_process.h"
#include "emulator/android/launch/sdk.h"
#include "emulator/error.h"
#include "tests/fuzzers/target.h"
#include "tests/testing/environment.h"

namespace troop::fuzzers {
namespace {

namespace fs = std::filesystem;
using namespace android;
using namespace std::string_literals;

Avd AvdWith(const std::string& config, const Inputs& arguments = {}) {
  static const fs::path kHome = Stored("avd/a.ini", "target=a").parent_path();
  const testing::Environment environment({{"ANDROID_AVD_HOME", kHome}});
  Stored("avd/a.avd/config.ini", config);
  return ReadAvd("a", arguments);
}

// The input is config.ini, and then the emulator's arguments, one on each line.
void AvdConfig(const std::string& input) {
  const Inputs words = Split(input, '\n');
  Accepts<BadInput>([&] { CheckEmulatorArguments(words); });
  for (const Avd& avd : {AvdWith(input), AvdWith("", words)}) {
    Require(avd.cores > 0 && avd.memory > 0, "an emulator needs something");
    Shortages(avd, 1'024, {.cores = 8, .memory = 1ULL << 34, .disk = 1ULL << 34});
  }
  Require(AvdWith("\n" + input + "\nhw.cpu.ncore=5").cores == 5,
          "a line that is appended counts, as it does for the emulator");
}

Inputs AvdConfigs() {
  return {"hw.cpu.ncore = 4\nhw.ramSize=2 GB\n", "-cores\n2\n-memory\n512\n-qemu\n-port"};
}

void AvdList(const std::string& input) {
  const Inputs names = ParseAvdNames(input);
  for (const std::string& name : names) {
    Require(!name.empty() && name.find_first_of("/ ") == name.npos, "a name is a file's");
    RequirePrintable(name);
  }
  Require(ParseAvdNames(absl::StrJoin(names, "\n")) == names, "the names read back");
}

void EmulatorLog(const std::string& input) {
  for (const std::string& words : {ComplaintsIn(input), SnapshotProblemIn(input).value_or("")}) {
    RequirePrintable(words);
    Require(words.size() < 5'000, "a message is short");
  }
  Require(ComplaintsIn(input + "\nFATAL | no").ends_with("FATAL | no"), "the last error is told");
}

Inputs EmulatorLogs() {
  return {"WARNING | port is outside the recommended range\nERROR | a\nCPU acceleration status: b",
          "INFO | Failed to load snapshot 'a'\nINFO | Successfully loaded snapshot 'a'\n"};
}

// The kernel's files, with NULs between them.
void Room(const std::string& input) {
  static const RE2 kLeadsOutside(R"((?m)^[^:]*:/|\.\.)", RE2::Latin1);
  const Inputs names = {"proc/self/cgroup",
                        "proc/meminfo",
                        "sys/fs/cgroup/a/cpu.max",
                        "sys/fs/cgroup/a/memory.max",
                        "sys/fs/cgroup/cpu/cpu.cfs_quota_us",
                        "sys/fs/cgroup/cpu/cpu.cfs_period_us"};
  const Inputs texts = Split(input, '\0', names.size());
  if (RE2::PartialMatch(texts[0], kLeadsOutside)) return;
  for (std::size_t i = 0; i < names.size(); ++i) Stored("root/" + names[i], texts[i]);
  const fs::path root = Stored("root/mark", "").parent_path();
  const Capacity capacity = Capacity::OfHost(root);
  const Capacity unlimited = Capacity::OfHost(root / "nothing");
  Require(capacity.cores >= 0 && capacity.cores <= unlimited.cores, "a limit adds no cores");
  for (const std::string& shortage : Shortages({.name = "a"}, 1'024, capacity)) {
    Require(shortage.find('-') == shortage.npos, "no amount is negative");
  }
}

Inputs Rooms() {
  const Inputs files = {"0::/a/b\n3:cpu:/\n",
                        "MemTotal: 9 kB\nMemAvailable: 8 kB\n",
                        "50000 100000\n",
                        "max\n",
                        "-1\n",
                        "100000\n"};
  return {absl::StrJoin(files, "\0"s)};
}

}  // namespace

Targets HostTargets() {
  return {{"avd", AvdConfig, AvdConfigs},
          {"avd-list", AvdList, [] { return Inputs{"INFO    | Storing crashdata\nPixel_8\n"}; }},
          {"emulator-log", EmulatorLog, EmulatorLogs},
          {"capacity", Room, Rooms}};
}

}  // namespace troop::fuzzers
