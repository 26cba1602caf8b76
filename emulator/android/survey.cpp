#include "emulator/android/survey.h"

#include <map>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "emulator/android/adb.h"
#include "emulator/android/apk/apk.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/shell_output.h"
#include "emulator/error.h"
#include "emulator/nameless_file.h"
#include "emulator/patience.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kMostBytes = 4ULL << 30;
constexpr std::size_t kMostFiles = 256;

// Each file by its path on the device.
std::map<std::string, NamelessFile> PullApp(const Adb& adb, const std::string& package, int user) {
  const std::string listing = adb.Shell(ForUser(user, {"pm", "path"}, {package})).output;
  const std::vector<std::string> paths = ParseApkPaths(listing);
  if (paths.empty() || paths.size() > kMostFiles) {
    throw BadInput(
        fmt::format("`pm path {}` lists {} files: {}", package, paths.size(), Excerpt(listing)));
  }
  std::map<std::string, NamelessFile> files;
  std::uint64_t room = kMostBytes;
  for (const std::string& path : paths) room -= adb.Pull(path, files[path].path(), room);
  return files;
}

Surface ReadInstalled(const std::map<std::string, NamelessFile>& pulled, ApkQuery query) {
  std::map<std::string, std::string> names;
  for (const auto& [name, file] : pulled) names[query.files.emplace_back(file.path())] = name;
  try {
    return ReadSurface(query);
  } catch (const BadInput& error) {
    throw BadInput(absl::StrReplaceAll(error.what(), names));
  }
}

bool Answers(int port, const std::string& serial, const std::stop_token& stop) {
  try {
    return !Adb(port, serial, stop).Shell({"echo"}, 5s).failed();
  } catch (const std::runtime_error&) {
    return false;
  }
}

// Empty if the device is at fault, so that another may do better.
std::optional<Surveyed> Attempt(const EmulatorTarget& target, const std::string& serial,
                                const std::stop_token& stop, bool last_chance) {
  try {
    const Adb adb(target.host.adb_port, serial, stop);
    return Surveyed{.surface = std::make_shared<Surface>(ReadFromDevice(adb, target))};
  } catch (const BadInput& error) {
    return Surveyed{.problem = error.what()};
  } catch (const std::exception& error) {
    if (!last_chance || !Answers(target.host.adb_port, serial, stop)) return std::nullopt;
    return Surveyed{.problem = error.what()};
  }
}

}  // namespace

Surface ReadFromDevice(const Adb& adb, const EmulatorTarget& target) {
  const int user = CurrentUser(adb);
  const PackageDump dump = DumpPackage(adb, target.package, user);
  ApkQuery query{
      .files = target.apks, .read_code = target.survey == SurveyDepth::kCode, .state = dump.state};
  query.state.api_level = ApiLevel(adb);

  Surface surface = target.apks.empty() ? ReadInstalled(PullApp(adb, target.package, user), query)
                                        : ReadSurface(query);
  surface.api_level = query.state.api_level;
  for (const auto& [name, granted] : dump.permissions) surface.runtime_permissions.push_back(name);
  return surface;
}

std::optional<Surveyed> Survey::Take(const EmulatorTarget& target, const std::string& serial,
                                     const std::stop_token& stop) {
  // A device that never answers again is soon lost, and that stops this.
  for (bool retrying = false; BeginTurn(stop); retrying = true) {
    const std::optional<Surveyed> result = Attempt(target, serial, stop, retrying);
    EndTurn(result);
    if (!result) Pause(500ms, stop);
  }
  const std::scoped_lock lock(mutex_);
  return result_;
}

bool Survey::BeginTurn(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  turn_ended_.wait(lock, stop, [&] { return !busy_; });
  if (result_ || stop.stop_requested()) return false;
  busy_ = true;
  return true;
}

void Survey::EndTurn(std::optional<Surveyed> result) {
  const std::scoped_lock lock(mutex_);
  busy_ = false;
  result_ = std::move(result);
  turn_ended_.notify_all();
}

}  // namespace troop::android
