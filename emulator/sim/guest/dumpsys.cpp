#include <fmt/core.h>

#include "emulator/sim/guest/commands.h"
#include "emulator/sim/model/reports.h"

namespace troop::sim {
namespace {

std::string ActivityRecord(std::string_view package, std::string_view activity) {
  return fmt::format("ActivityRecord{{8c1f3d2 u0 {} t12}}", ShortComponent(package, activity));
}

std::string ActivityRecord(const Scene& scene) {
  const std::string_view activity = scene.activity;
  const std::size_t slash = activity.find('/');
  return ActivityRecord(activity.substr(0, slash), activity.substr(slash + 1));
}

std::string Focus(Phone& phone) {
  const Scene& scene = phone.display().scene();
  const std::string window = phone.display().covered() ? "NotificationShade" : scene.activity;
  return fmt::format("  mCurrentFocus=Window{{5d1c9e2 u0 {}}}\n  mFocusedApp={}\n", window,
                     ActivityRecord(scene));
}

std::string_view StateOf(Phone& phone, const std::string& package) {
  const ActivityManager& activities = phone.activities();
  if (!activities.PidOf(package)) return "DESTROYED";
  if (activities.HasStopped(package)) return "STOPPED";
  if (!activities.InFrontWithin(package, {})) return "STOPPING";
  return activities.Activity().starts_with(package + '/') ? "RESUMED" : "PAUSED";
}

// Of a task's activities, only the top one.
std::string TaskDump(Phone& phone, const Package& package, bool in_front) {
  const std::string& name = package.manifest.package;
  const Scene& scene = phone.display().scene();
  const auto pid = phone.activities().PidOf(name);
  return fmt::format(
      "  * Task{{3be07a1 #12 type=standard A={0}:{1} U=0 visible={2} visibleRequested={2} "
      "mode=fullscreen translucent=false sz=1}}\n"
      "    isSleeping={3}\n{4}    * Hist  #0: {5}\n      packageName={1} processName={1}\n"
      "      app={6}\n      state={7} delayedResume=false finishing=false\n\n",
      package.uid, name, in_front, !scene.awake,
      in_front ? fmt::format("    topResumedActivity={}\n", ActivityRecord(scene)) : "",
      ActivityRecord(name, package.task->top),
      pid ? fmt::format("ProcessRecord{{e07b5a3 {}:{}/u0a{}}}", *pid, name, package.uid % 10000)
          : "null",
      StateOf(phone, name));
}

std::string Activities(Phone& phone) {
  std::string tasks;
  for (const auto& [name, package] : phone.activities().packages()) {
    if (!package.task) continue;
    const bool in_front = phone.activities().InFrontWithin(name, {});
    tasks.insert(in_front ? 0 : tasks.size(), TaskDump(phone, package, in_front));
  }
  const Scene& scene = phone.display().scene();
  return fmt::format(
      "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)\n"
      "Display #0 (activities from top to bottom):\n{1}"
      "  Resumed activities in task display areas (from top to bottom):\n    Resumed: {0}\n\n"
      "  ResumedActivity: {0}\n\nActivityTaskSupervisor state:\n{2}"
      "  KeyguardController:\n    mKeyguardShowing={3}\n",
      ActivityRecord(scene), tasks, Focus(phone), scene.locked);
}

std::string Windows(Phone& phone) {
  const Scene& scene = phone.display().scene();
  return fmt::format(
      "WINDOW MANAGER POLICY STATE (dumpsys window policy)\n"
      "    KeyguardServiceDelegate\n      showing={0}\n      secure=false\n\n"
      "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)\n"
      "  Display: mDisplayId=0 (organized)\n"
      "    init={1}x{2} {3}dpi cur={4}x{5} app={4}x{5}\n{6}"
      "  DisplayPolicy\n    mAwake={7} mScreenOnEarly={7} mScreenOnFully={7}\n"
      "    mShowingDream=false mDreamingLockscreen={0}\n"
      "  DisplayRotation\n    mRotation={8} mDeferredRotationPauseCount=0\n",
      scene.locked, kPanel.width, kPanel.height, kDensity, scene.size.width, scene.size.height,
      Focus(phone), scene.awake, scene.rotation);
}

std::string Power(Phone& phone) {
  return fmt::format(
      "POWER MANAGER (dumpsys power)\n\nPower Manager State:\n  mWakefulness={}\n"
      "  mWakefulnessChanging=false\n  mIsPowered=true\n",
      phone.display().awake() ? "Awake" : "Asleep");
}

std::string InputMethod(Phone& phone) {
  return fmt::format("Current Input Method Manager state:\n  mInputShown={}\n",
                     phone.activities().keyboard_shown());
}

// Android leaves out a heading that has nothing under it.
std::string Section(int indent, std::string_view heading, const std::vector<std::string>& lines) {
  std::string text = lines.empty() ? "" : fmt::format("{:{}}{}:\n", "", indent, heading);
  for (const std::string& line : lines) text += fmt::format("{:{}}{}\n", "", indent + 2, line);
  return text;
}

std::string Permissions(const Package& package) {
  const std::vector<std::string>& requested = package.manifest.requested_permissions;
  std::vector<std::string> at_install;
  for (const std::string& name : requested) {
    if (PurposeOf(name).empty()) at_install.push_back(name + ": granted=true");
  }
  return Section(4, "requested permissions", requested) +
         Section(4, "install permissions", at_install);
}

std::string UserState(const Package& package) {
  std::vector<std::string> runtime;
  for (const std::string& name : package.RuntimePermissions()) {
    runtime.push_back(fmt::format(
        "{}: granted={}, flags=[ USER_SENSITIVE_WHEN_GRANTED|USER_SENSITIVE_WHEN_DENIED]", name,
        package.granted.contains(name)));
  }
  std::vector<std::string> disabled;
  std::vector<std::string> enabled;
  for (const auto& [name, state] : package.component_states) {
    if (state != Enabled::kDefault) (state == Enabled::kYes ? enabled : disabled).push_back(name);
  }
  return fmt::format(
      "    User 0: ceDataInode=131586 installed=true hidden=false suspended=false "
      "distractionFlags=0 stopped={} notLaunched=false enabled={} instant=false virtual=false\n"
      "      installReason=0\n      gids=[3003]\n{}{}{}",
      package.stopped, static_cast<int>(package.state), Section(6, "runtime permissions", runtime),
      Section(6, "disabledComponents", disabled), Section(6, "enabledComponents", enabled));
}

std::string PackageDump(Phone& phone, const std::string& name) {
  const auto found = phone.activities().packages().find(name);
  if (found == phone.activities().packages().end()) {
    return fmt::format("Unable to find package: {}\n", name);
  }
  const Manifest& app = found->second.manifest;
  const std::string resolver = fmt::format(
      "Activity Resolver Table:\n  Non-Data Actions:\n      android.intent.action.MAIN:\n"
      "        2ed55cc {} filter d44378d\n          Action: \"android.intent.action.MAIN\"\n"
      "          Category: \"android.intent.category.LAUNCHER\"\n\n",
      ShortComponent(name, app.launcher));
  return fmt::format(
      "{}Packages:\n  Package [{}] (7a41c09):\n    appId={}\n    codePath={}\n"
      "    versionCode=1 minSdk=21 targetSdk={}\n    minExtensionVersions=[]\n"
      "    versionName=1.0\n{}{}",
      app.launcher.empty() ? "" : resolver, name, found->second.uid, InstallFolder(name),
      app.target_sdk, Permissions(found->second), UserState(found->second));
}

}  // namespace

Outcome Dumpsys(Job& job) {
  const std::string service = job.Next();
  if (service == "activity") return job.Print(Activities(job.phone));
  if (service == "battery") return BatteryCommand(job);
  if (service == "window") return job.Print(Windows(job.phone));
  if (service == "package") return job.Print(PackageDump(job.phone, job.Last()));
  if (service == "input") return DumpInput(job);
  if (service == "input_method") return job.Print(InputMethod(job.phone));
  if (service == "power") return job.Print(Power(job.phone));
  return job.Complain(fmt::format("Can't find service: {}\n", service), 0);
}

}  // namespace troop::sim
