#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What a host has for running emulators.
namespace troop::android {

// Such as "emulator/emulator", under $ANDROID_HOME or else $ANDROID_SDK_ROOT.
std::optional<std::filesystem::path> FindInSdk(const std::string& relative);

// `wanted` if it is given, or else the SDK's, or else the one on PATH. Throws BadInput if `wanted`
// cannot be run, and std::runtime_error, saying how to get one, if there is none.
std::filesystem::path FindEmulator(const std::string& wanted = {});

// From `emulator -list-avds`.
std::vector<std::string> ParseAvdNames(const std::string& output);

// Asks the emulator. Throws std::runtime_error, in its words, if it does not run.
std::vector<std::string> ListAvds(const std::filesystem::path& emulator);

// A virtual device, as its files describe it. What they do not say has the emulator's default.
struct Avd {
  std::string name;
  std::filesystem::path folder;               // empty if it was not found
  std::map<std::string, std::string> config;  // config.ini
  std::vector<std::string> snapshots;
  int cores = 2;
  std::uint64_t memory = 2ULL << 30;  // bytes
};

// `arguments` are the emulator's, of which -cores and -memory count.
Avd ReadAvd(const std::string& name, const std::vector<std::string>& arguments = {});

// Why this user cannot use KVM, with the fix.
std::optional<std::string> KvmProblem();

// What is left for emulators, within this process's affinity and control groups.
struct Capacity {
  double cores = 0;
  std::uint64_t memory = 0;
  std::uint64_t disk = 0;  // in the temporary folder

  // `root` holds proc and sys.
  static Capacity OfHost(const std::filesystem::path& root = "/");
};

// A sentence for each thing of which there is too little for `count` instances.
std::vector<std::string> Shortages(const Avd& avd, int count, const Capacity& capacity);

}  // namespace troop::android
