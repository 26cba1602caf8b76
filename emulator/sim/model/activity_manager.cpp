#include "emulator/sim/model/activity_manager.h"

#include <utility>

#include <fmt/core.h>

#include "emulator/sim/model/process.h"
#include "emulator/sim/model/system_ui.h"

namespace troop::sim {
namespace {

Manifest StockManifest(const char* package, const char* label, const char* activity,
                       const char* category = kCategoryLauncher) {
  const Component only = {.name = activity, .filters = {{{kActionMain}, {category}}}};
  return {package, label, activity, {activity}, {only}};
}

// What an intent does to a task that exists, after ActivityStarter.complyActivityFlags.
Launch Reuse(const AppTask& task, const Intent& intent, bool takes_new_intent) {
  if (takes_new_intent) return {.delivered = true};
  const bool same_root = intent.component == task.root.component;
  const bool adds =
      same_root ? !intent.IsLike(task.root) : (intent.flags & kResetTaskIfNeeded) == 0;
  return {.created = adds, .delivered = adds};
}

}  // namespace

ActivityManager::ActivityManager(Core& core, Task changed) : core_(core), changed_([] {}) {
  const auto launchable = [this] {
    std::vector<const Manifest*> apps;
    for (const auto& [name, package] : packages_) {
      if (name == kLauncherPackage || package.manifest.launcher.empty()) continue;
      apps.push_back(&package.manifest);
    }
    return apps;
  };
  Install(
      StockManifest(kLauncherPackage, "Launcher",
                    "com.google.android.apps.nexuslauncher.NexusLauncherActivity", kCategoryHome),
      Launcher(launchable, [this](const std::string& package) { Start(package); }), true);
  Install(StockManifest(kBrowserPackage, "Browser", "com.google.android.apps.chrome.Main"),
          DeadEnd("example.com"), true);
  Install(StockManifest(kSettingsPackage, "Settings", "com.android.settings.Settings"),
          DeadEnd("Settings"), true);
  Start(kLauncherPackage);
  changed_ = std::move(changed);
}

ActivityManager::~ActivityManager() = default;

Package* ActivityManager::Find(const std::string& package) {
  const auto found = packages_.find(package);
  return found == packages_.end() ? nullptr : &found->second;
}

void ActivityManager::Install(Manifest manifest, AppFactory factory, bool stock) {
  const std::string name = manifest.package;
  Package& package = packages_[name];
  if (package.uid != 0) Kill(name, fmt::format("stop {} due to installPackageLI", name));
  package.manifest = std::move(manifest);
  package.factory = std::move(factory);
  package.stock = stock;
  if (package.uid == 0) package.uid = next_uid_++;
  changed_();
}

void ActivityManager::Uninstall(const std::string& package) {
  ForceStop(package);
  packages_.erase(package);
  changed_();
}

void ActivityManager::ClearData(const std::string& package) {
  Kill(package, fmt::format("stop {} due to clear data", package));
  ForceStop(package);
  packages_.at(package).storage.clear();
  packages_.at(package).granted.clear();
  packages_.at(package).locales.clear();
}

void ActivityManager::Start(const std::string& package) {
  Start({.action = kActionMain,
         .categories = {package == kLauncherPackage ? kCategoryHome : kCategoryLauncher},
         .flags = kNewTask | kResetTaskIfNeeded,
         .package = package,
         .component = packages_.at(package).manifest.launcher});
}

Launch ActivityManager::Start(const Intent& intent) {
  const std::string& name = intent.package;
  Package& package = packages_.at(name);
  const bool cold = !processes_.contains(name);
  const bool responds = cold || processes_.at(name)->state == Process::State::kRunning;
  if (responds && (intent.flags & kClearTask) != 0) package.task.reset();
  Process& process = Resume(package, intent.component);

  Launch launch = {.created = true, .delivered = true};
  const bool alone = !package.task;
  if (alone) {
    package.task = {intent};
  } else if (responds) {
    const bool single_top =
        package.manifest.Find(intent.component)->single_top || (intent.flags & kSingleTop) != 0;
    launch =
        Reuse(*package.task, intent, single_top && process.app->Activity() == intent.component);
  } else {
    launch.created = false;
  }
  launch.cold = cold;
  launch.moved = tasks_.empty() || tasks_.back() != name;
  if (!launch.moved && !launch.created) return launch;

  if (launch.moved && !package.stock) ++core_.tally.launches;
  process.keyboard = false;
  std::erase(tasks_, name);
  tasks_.push_back(name);
  if (launch.created) {
    package.task->has_launcher |= intent.component == package.manifest.launcher;
    process.permission.clear();
    process.app->StartActivity(intent, alone);
  }
  Changed();
  return launch;
}

// Gives the package a process, with whatever activities its task had when the last one died.
ActivityManager::Process& ActivityManager::Resume(Package& package, const std::string& activity) {
  Process& process = Spawn(package, "next-top-activity", activity);
  if (package.task && package.task->saved.has_value()) {
    process.app->Restore(std::exchange(package.task->saved, {}));
  }
  return process;
}

bool ActivityManager::InFrontWithin(const std::string& package, Duration time) const {
  if (tasks_.back() == package) return true;
  const auto found = processes_.find(package);
  if (found == processes_.end() || !found->second->left_front) return false;
  return core_.clock.now() - *found->second->left_front < time;
}

std::string ActivityManager::Activity() const {
  if (front().permission.empty()) return tasks_.back() + '/' + front().app->Activity();
  return fmt::format("{}/com.android.permissioncontroller.permission.ui.GrantPermissionsActivity",
                     kPermissionPackage);
}

std::vector<Window> ActivityManager::Windows(Size display) {
  Process& process = front();
  std::vector<Window> windows = process.app->Windows(display);
  for (Window& window : windows) window.instance += std::uint64_t(process.reports.pid) << 32;
  if (!process.permission.empty()) {
    windows.push_back(PermissionDialog(display, process.manifest().label,
                                       PurposeOf(process.permission),
                                       [&process](bool yes) { process.AnswerPermission(yes); }));
  }
  if (alert_) windows.push_back(AlertWindow(display));
  return windows;
}

Window ActivityManager::AlertWindow(Size display) {
  const std::string name = alert_->package;
  const std::string& label = packages_.at(name).manifest.label;
  if (alert_->kind == Alert::Kind::kCrash) {
    const auto show_info = [this] {
      Dismiss();
      Start(kSettingsPackage);
    };
    return CrashDialog(display, label, show_info, [this] { Dismiss(); });
  }
  const auto wait = [this, name] {
    processes_.at(name)->state = Process::State::kHung;
    Dismiss();
  };
  return AnrDialog(display, label, [this, name] { Kill(name, "user request after error"); }, wait);
}

bool ActivityManager::keyboard_shown() const {
  return front().keyboard && !alert_ && front().permission.empty();
}

bool ActivityManager::outside_app() const { return front().package.stock && !alert_; }

bool ActivityManager::hung() const {
  const Process::State state = front().state;
  return !alert_ && (state == Process::State::kHung || state == Process::State::kHungWithInput);
}

bool ActivityManager::OfferInput() {
  if (alert_) return true;
  if (front().state == Process::State::kHung) AwaitAnr(front());
  return front().state == Process::State::kRunning;
}

void ActivityManager::Back() {
  Process& process = front();
  if (alert_) {
    if (alert_->kind == Alert::Kind::kCrash) Dismiss();
  } else if (!process.permission.empty()) {
    process.AnswerPermission(false);
  } else if (process.keyboard) {
    HideKeyboard();
  } else if (!process.app->Back() && tasks_.back() != kLauncherPackage) {
    // Since Android 12, a launcher activity lives on, and its task with it.
    if (!process.package.task->has_launcher) process.package.task.reset();
    tasks_.pop_back();
    Changed();
  }
}

void ActivityManager::RemoveTask(const std::string& package) {
  std::erase(tasks_, package);
  packages_.at(package).task.reset();
  Changed();
}

void ActivityManager::Home() {
  if (alert_ && alert_->kind == Alert::Kind::kCrash) Dismiss();
  ++core_.tally.events["home"];
  Start(kLauncherPackage);
}

void ActivityManager::HideKeyboard() {
  front().keyboard = false;
  Changed();
}

void ActivityManager::Rotated() { front().app->Rotated(); }

void ActivityManager::Dismiss() {
  alert_.reset();
  Changed();
}

void ActivityManager::Changed() {
  if (resumed_package_ != tasks_.back()) {
    const auto previous = processes_.find(std::exchange(resumed_package_, tasks_.back()));
    if (previous != processes_.end()) previous->second->left_front = core_.clock.now();
    Package& package = packages_.at(resumed_package_);
    Resume(package, package.task->root.component);
  }
  if (std::string activity = front().app->Activity(); activity != resumed_) {
    resumed_ = std::move(activity);
    front().reports.Resumed(resumed_);
  }
  front().package.task->top = resumed_;
  changed_();
}

}  // namespace troop::sim
