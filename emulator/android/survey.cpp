#include "emulator/android/survey.h"

#include <fmt/format.h>

#include "emulator/android/adb.h"
#include "emulator/android/apk/apk.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/shell_output.h"
#include "emulator/error.h"
#include "emulator/patience.h"
#include "emulator/scratch_folder.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using Paths = std::vector<std::filesystem::path>;

constexpr std::uint64_t kMostBytes = 4ULL << 30;
constexpr std::size_t kMostFiles = 256;

Paths PullApp(const Adb& adb, const std::string& package, int user,
              const std::filesystem::path& folder) {
  const std::string listing = adb.Shell(ForUser(user, {"pm", "path"}, {package})).output;
  const std::vector<std::string> paths = ParseApkPaths(listing);
  if (paths.empty() || paths.size() > kMostFiles) {
    throw BadInput(
        fmt::format("`pm path {}` lists {} files: {}", package, paths.size(), Excerpt(listing)));
  }
  Paths files;
  std::uint64_t room = kMostBytes;
  for (const std::string& path : paths) {
    files.push_back(folder / std::filesystem::path(path).filename());
    room -= adb.Pull(path, files.back(), room);
  }
  return files;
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
  const ScratchFolder folder;
  const int user = CurrentUser(adb);
  const PackageDump dump = DumpPackage(adb, target.package, user);
  ApkQuery query{.files = target.apks.empty() ? PullApp(adb, target.package, user, folder.path())
                                              : target.apks,
                 .read_code = target.survey == SurveyDepth::kCode,
                 .state = dump.state};
  query.state.api_level = ApiLevel(adb);

  Surface surface = ReadSurface(query);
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
