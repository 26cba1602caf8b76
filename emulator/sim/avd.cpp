#include "emulator/sim/avd.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

namespace troop::sim {
namespace {

namespace fs = std::filesystem;

fs::path AvdHome() {
  if (const char* home = std::getenv("ANDROID_AVD_HOME")) return home;
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : "/tmp") / ".android/avd";
}

std::set<std::string> Lines(const fs::path& path) {
  std::set<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.insert(line);
  return lines;
}

std::string Value(const fs::path& ini, const std::string& key) {
  for (const std::string& line : Lines(ini)) {
    if (line.starts_with(key + '=')) return line.substr(key.size() + 1);
  }
  return {};
}

void Log(std::string_view level, std::string_view words) {
  fmt::print(stderr, "{:<8}| {}\n", level, words);
}

}  // namespace

std::vector<std::string> AvdNames() {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& file : fs::directory_iterator(AvdHome(), missing)) {
    if (file.path().extension() == ".ini") names.push_back(file.path().stem());
  }
  if (names.empty()) names.push_back(Flags().avd);
  std::ranges::sort(names);
  return names;
}

AvdInUse::AvdInUse(const Flags& flags) : folder_(Value(AvdHome() / (flags.avd + ".ini"), "path")) {
  if (!flags.kvm) {
    throw std::runtime_error(
        "ERROR   | x86_64 emulation currently requires hardware acceleration!\n"
        "CPU acceleration status: /dev/kvm is not found: VT disabled in BIOS or KVM kernel module "
        "not loaded");
  }
  if (!folder_.empty()) Lock(flags.read_only);
  if (!Value(folder_ / "config.ini", "requires.emulator.version").empty()) {
    Log("WARNING",
        "Current emulator version is higher than the required version, could lead to cold boot.");
  }
  if (!flags.snapshot.empty()) Load(flags);
  if (const char* temporary = std::getenv("ANDROID_TMP"); temporary != nullptr && flags.read_only) {
    overlay_ = fs::path(temporary) / fmt::format("emulator-{}.qcow2", getpid());
    if (!std::ofstream(overlay_)) throw std::runtime_error("cannot make " + overlay_.string());
  }
}

AvdInUse::~AvdInUse() {
  std::error_code none;
  fs::remove(overlay_, none);
  close(lock_);
}

// Any number of readers, or one writer.
void AvdInUse::Lock(bool read_only) {
  lock_ = open((folder_ / "multiinstance.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (flock(lock_, (read_only ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
    throw std::runtime_error(
        "ERROR   | Another emulator instance is running. Please close it or run all emulators with "
        "-read-only flag.");
  }
}

// A snapshot suits only the hardware that it was saved on.
void AvdInUse::Load(const Flags& flags) {
  if (flags.cold_boot || Value(folder_ / "config.ini", "fastboot.forceColdBoot") == "yes") {
    return Log("WARNING", "ignoring -snapshot option due to the use of -no-snapshot.");
  }
  const fs::path snapshot = folder_ / "snapshots" / flags.snapshot;
  Log("INFO", fmt::format("Loading snapshot '{}'...", flags.snapshot));
  restored_ = !folder_.empty() && exists(snapshot / "snapshot.pb") &&
              Lines(snapshot / "hardware.ini") == Lines(folder_ / "config.ini");
  if (restored_) {
    app_storage_ = Lines(snapshot / "app-storage.txt");
    Log("INFO", fmt::format("Successfully loaded snapshot '{}'", flags.snapshot));
  } else {
    Log("WARNING", fmt::format("Failed to load snapshot '{}'", flags.snapshot));
  }
}

}  // namespace troop::sim
