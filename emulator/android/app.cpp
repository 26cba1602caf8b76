#include "emulator/android/app.h"

#include <algorithm>

#include <fmt/format.h>

#include "emulator/android/apk/apk.h"
#include "emulator/android/install.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/shell_output.h"
#include "emulator/android/survey.h"
#include "emulator/error.h"

namespace troop::android {
namespace {

using Words = std::vector<std::string>;

Words Command(Words words, const Intent& intent) {
  for (std::string& word : IntentWords(intent)) words.push_back(std::move(word));
  return words;
}

// From `package/full.Class`.
std::string ClassOf(const std::string& activity) { return activity.substr(activity.find('/') + 1); }

}  // namespace

App::App(Adb adb, std::string package, std::optional<Intent> launch,
         std::vector<std::filesystem::path> apks)
    : adb_(std::move(adb)), package_(std::move(package)), apks_(std::move(apks)) {
  FindLauncher();
  if (launch) launch_ = Complete(*std::move(launch));
}

void App::Show() {
  Uncover();
  if (NeedsLaunch()) {
    if (const auto error = Start(*launch_)) {
      throw BadInput(
          fmt::format("the launch intent does not open {}: {}", package_, ParseComplaint(*error)));
    }
  } else if (launchable() && Start(LauncherIntent())) {
    // An app changes its icon by disabling one launcher activity and enabling another.
    FindLauncher();
    if (const auto error = Start(LauncherIntent())) {
      throw LaunchFailed(
          fmt::format("cannot launch {}/{}: {}", package_, launcher_, Excerpt(*error)));
    }
  }
  shown_ = true;
}

// The launcher's intent brings a task forward as it is, unless another intent began that task at
// the same activity. Then only that other intent does.
bool App::NeedsLaunch() const {
  return launch_ && (!shown_ || launcher_.empty() || launch_->component.empty() ||
                     launch_->component == launcher_);
}

// Before Android 7 the shell cannot ask, and `dumpsys package` may not show an activity's filters.
void App::FindLauncher() {
  launcher_.clear();
  const Words query = {"cmd", "package", "query-activities", "--components"};
  const std::string output = adb_.Shell(Command(query, LauncherIntent())).output;
  if (const auto activities = ParseActivities(output, package_)) {
    const auto own = std::ranges::find_if_not(*activities, IsOfDebugTool);
    if (own != activities->end()) launcher_ = ClassOf(*own);
  } else if (ApiLevel(adb_) < 24) {
    launcher_ = ReadFromDevice(adb_, {.package = package_, .apks = apks_}).launcher;
  } else {
    throw std::runtime_error("cannot look for the app's launcher: " + ParseComplaint(output));
  }
}

// Empty before Android 7, and if several activities match, for then it names Android's chooser.
std::string App::Resolve(const Intent& intent) const {
  const Words words = Command({"cmd", "package", "resolve-activity", "--brief"}, intent);
  const auto activities = ParseActivities(adb_.Shell(words).output, package_);
  return activities && !activities->empty() ? ClassOf(activities->front()) : "";
}

Intent App::LauncherIntent() const {
  return {.package = package_,
          .component = launcher_,
          .action = "android.intent.action.MAIN",
          .categories = {"android.intent.category.LAUNCHER"}};
}

Intent App::Complete(Intent launch) const {
  launch.package = package_;
  if (!launch.component.empty()) return launch;
  Intent launcher = LauncherIntent();
  if (launch.data.empty() && (launch.action.empty() || launch.action == launcher.action)) {
    launcher.extras = std::move(launch.extras);
    return launcher;
  }
  if (launch.action.empty()) launch.action = "android.intent.action.VIEW";
  launch.component = Resolve(launch);
  return launch;
}

void App::KeepPermissionsGranted() {
  grants_ = true;
  GrantPermissions(adb_, package_);
}

void App::Stop() {
  shown_ = false;
  const ShellResult result = adb_.Shell({"am", "force-stop", package_});
  if (result.failed()) {
    throw std::runtime_error(fmt::format("cannot stop {}: {}", package_, Excerpt(result.output)));
  }
}

void App::ClearData() const {
  const std::string output =
      adb_.Shell(ForUser(CurrentUser(adb_), {"pm", "clear"}, {package_})).output;
  if (output.find("Success") == std::string::npos) {
    throw std::runtime_error(fmt::format("cannot clear {}: {}", package_, Excerpt(output)));
  }
  if (grants_) GrantPermissions(adb_, package_);
}

// Old versions lack the last two commands, and then the launch has to do.
void App::Uncover() const {
  if (ParseAwake(adb_.Shell({"dumpsys", "power"}).output) != true) {
    adb_.Shell({"input", "keyevent", "KEYCODE_WAKEUP"});
  }
  adb_.Shell({"wm", "dismiss-keyguard"});
  adb_.Shell({"cmd", "statusbar", "collapse"});
}

std::optional<std::string> App::Start(const Intent& intent) const {
  // The launcher's own flags, which bring a running task to the front as it is.
  constexpr auto kNewTaskOrResume = "0x10200000";
  try {
    const ShellResult result =
        adb_.Shell(Command({"am", "start", "-W", "-f", kNewTaskOrResume}, intent));
    return result.failed() ? result.output : ParseStartError(result.output);
  } catch (const TimedOut&) {
    // -W waits for a first frame, which an app that hangs or crashes at once never draws. That is
    // the app's fault, as long as the system still answers.
    adb_.Shell({"pm", "path", package_});
    return std::nullopt;
  }
}

}  // namespace troop::android
