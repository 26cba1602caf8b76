#include "emulator/sim/guest/guest.h"

#include <algorithm>
#include <array>

#include "emulator/sim/model/reports.h"

namespace troop::sim {
namespace {

constexpr std::array<std::string_view, 2> kWritableFolders = {"/data/local/tmp/", "/sdcard/"};
constexpr std::size_t kMaxFiles = 10'000;

}  // namespace

const File* Files::Find(const std::string& path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? nullptr : &found->second;
}

std::vector<std::string> Files::In(const std::string& folder) const {
  std::vector<std::string> paths;
  for (const auto& [path, file] : files_) {
    if (path.starts_with(folder + '/')) paths.push_back(path);
  }
  return paths;
}

bool Files::IsFolder(std::string_view path) {
  const std::string folder = std::string(path) + (path.ends_with('/') ? "" : "/");
  return std::ranges::any_of(kWritableFolders,
                             [&](std::string_view known) { return known.starts_with(folder); });
}

std::string_view Files::Write(const std::string& path, File file) {
  if (IsFolder(path)) return "Is a directory";
  if (std::ranges::none_of(kWritableFolders,
                           [&](auto folder) { return path.starts_with(folder); })) {
    return path.starts_with("/data/") ? "Permission denied" : "Read-only file system";
  }
  std::size_t total = file.contents->size();
  for (const auto& [name, other] : files_) total += name == path ? 0 : other.contents->size();
  if (total > kMaxBytes || files_.size() >= kMaxFiles) return "No space left on device";
  WriteAsSystem(path, std::move(file));
  return "";
}

std::string Guest::Property(std::string_view name) const { return Properties()[name]; }

std::map<std::string_view, std::string> Guest::Properties() const {
  const bool booted = phone.mishaps().stage() >= Mishaps::Stage::kRestarting;
  std::map<std::string_view, std::string> properties = {
      {"dev.bootcomplete", booted ? "1" : ""},
      {"gsm.sim.state", "LOADED"},
      {"init.svc.bootanim", booted ? "stopped" : "running"},
      {"ro.boot.qemu", "1"},
      {"ro.build.characteristics", "emulator"},
      {"ro.build.date.utc", "1693267200"},
      {"ro.build.fingerprint", std::string(kFingerprint)},
      {"ro.build.type", "userdebug"},
      {"ro.build.version.incremental", "1"},
      {"ro.build.version.release", "14"},
      {"ro.build.version.sdk", "34"},
      {"ro.debuggable", "1"},
      {"ro.hardware", "ranchu"},
      {"ro.kernel.qemu", "1"},
      {"ro.product.cpu.abi", "x86_64"},
      {"ro.product.device", "emu64xa"},
      {"ro.product.manufacturer", "troop"},
      {"ro.product.model", "troop-sim"},
      {"ro.product.name", "sdk_gphone64_x86_64"},
      {"ro.serialno", serial},
      {"ro.sf.lcd_density", std::to_string(kDensity)},
      {"sys.boot_completed", booted ? "1" : ""}};
  if (phone.core().settings.phone) {
    std::erase_if(properties, [](const auto& entry) { return entry.first.ends_with(".qemu"); });
    properties["gsm.sim.state"] = "LOADED,ABSENT";
    properties["persist.radio.multisim.config"] = "dsds";
    properties["ro.build.characteristics"] = "nosdcard";
    properties["ro.hardware"] = "troop";
  }
  return properties;
}

}  // namespace troop::sim
