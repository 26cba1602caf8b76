#include "emulator/sim/guest/apk_shelf.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

constexpr std::size_t kKept = 4;
constexpr int kCommandNotFound = 127;

std::string DumpManifest(const std::string& apk) {
  const std::unique_ptr<FILE, int (*)(FILE*)> copy(std::tmpfile(), std::fclose);
  if (!copy || std::fwrite(apk.data(), 1, apk.size(), copy.get()) != apk.size()) return "";
  std::fflush(copy.get());
  const std::string command =
      fmt::format("timeout 20 aapt dump xmltree /proc/{}/fd/{} AndroidManifest.xml 2>/dev/null",
                  getpid(), fileno(copy.get()));
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds nothing from outside.
  FILE* aapt = popen(command.c_str(), "r");
  if (aapt == nullptr) return "";
  std::string dump;
  std::array<char, 4096> chunk{};
  while (std::fgets(chunk.data(), chunk.size(), aapt) != nullptr) dump += chunk.data();
  if (WEXITSTATUS(pclose(aapt)) == kCommandNotFound) {
    fmt::print(stderr, "troop-sim: installing an APK needs aapt on PATH\n");
  }
  return dump;
}

bool IsJavaName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '$';
  });
}

// The dump has a line for each element and each attribute:
//   E: activity (line=91)
//     A: android:name(0x01010003)=".Main" (Raw: ".Main")
Manifest ParseManifest(std::string_view dump) {
  Manifest manifest;
  std::string_view element;
  for (std::string_view line : Split(dump, '\n')) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (line.starts_with("E: ")) element = line.substr(3, line.find(' ', 3) - 3);
    const auto pieces = Split(line, '"');
    if (pieces.size() < 2 || !IsJavaName(pieces[1])) continue;
    const std::string value(pieces[1]);
    if (element == "manifest" && line.starts_with("A: package=")) manifest.package = value;
    if (!line.starts_with("A: android:name(")) continue;
    if (element == "activity" || element == "activity-alias") {
      const std::size_t dot = value.find('.');
      const bool relative = dot == 0 || dot == std::string::npos;
      manifest.activities.push_back(relative ? manifest.package + (dot == 0 ? "" : ".") + value
                                             : value);
    } else if (value == "android.intent.category.LAUNCHER" && manifest.launcher.empty() &&
               !manifest.activities.empty()) {
      manifest.launcher = manifest.activities.back();
    }
  }
  manifest.label = manifest.package.substr(manifest.package.rfind('.') + 1);
  return manifest;
}

}  // namespace

std::shared_ptr<const Apk> ApkShelf::Read(const std::string& bytes) {
  for (const auto& apk : recent_) {
    if (apk->bytes == bytes) return apk;
  }
  const Manifest manifest = ParseManifest(DumpManifest(bytes));
  if (manifest.package.empty()) return nullptr;
  if (recent_.size() == kKept) recent_.erase(recent_.begin());
  return recent_.emplace_back(std::make_shared<const Apk>(Apk{bytes, manifest}));
}

}  // namespace troop::sim
