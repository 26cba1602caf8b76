#include "emulator/sim/model/activity_manager.h"

#include <utility>

#include <fmt/core.h>

#include "emulator/sim/model/reports.h"
#include "emulator/sim/model/stock_apps.h"
#include "emulator/sim/model/system_ui.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr auto kCrashMemory = 2min;  // a second crash within this gets a dialog
constexpr auto kDeathTime = 10ms;
constexpr auto kTombstoneTime = 120ms;
constexpr auto kStackDumpTime = 200ms;

Manifest StockManifest(const char* package, const char* label, const char* activity) {
  return {package, label, activity, {activity}};
}

}  // namespace

class ActivityManager::Process : public AppHost {
 public:
  Process(ActivityManager& manager, Package& installed)
      : package(installed),
        reports{manager.core_.log, package.manifest.package, manager.NewPid(), package.uid},
        timers(manager.core_.clock),
        manager_(manager) {}

  const Manifest& manifest() const override { return package.manifest; }
  std::set<std::string>& storage() override { return package.storage; }
  unsigned Random(unsigned below) override { return manager_.core_.random() % below; }
  void Invalidate() override { manager_.Changed(); }
  void ShowKeyboard(bool shown) override { keyboard = shown; }
  void OpenLink() override { manager_.Start(kBrowserPackage); }
  void Fail(const Failure& failure) override { manager_.Fail(*this, failure); }

  void Post(Duration delay, Task task) override {
    timers.After(delay, [this, task = std::move(task)] {
      if (state == State::kRunning) task();
    });
  }

  void RequestPermission(const std::string& to_do_what) override {
    if (!storage().contains(to_do_what)) permission = to_do_what;
  }

  void AnswerPermission(bool granted) {
    if (granted) storage().insert(permission);
    permission.clear();
    Invalidate();
  }

  enum class State { kRunning, kHung, kHungWithInput, kDying };

  Package& package;
  Reports reports;
  Timers timers;
  State state = State::kRunning;
  bool keyboard = false;
  std::string permission;  // being asked for
  std::unique_ptr<App> app;

 private:
  ActivityManager& manager_;
};

ActivityManager::ActivityManager(Core& core, Task changed) : core_(core), changed_([] {}) {
  const auto launchable = [this] {
    std::vector<const Manifest*> apps;
    for (const auto& [name, package] : packages_) {
      if (name == kLauncherPackage || package.manifest.launcher.empty()) continue;
      apps.push_back(&package.manifest);
    }
    return apps;
  };
  Install(StockManifest(kLauncherPackage, "Launcher",
                        "com.google.android.apps.nexuslauncher.NexusLauncherActivity"),
          Launcher(launchable, [this](const std::string& package) { Start(package); }), true);
  Install(StockManifest(kBrowserPackage, "Browser", "com.google.android.apps.chrome.Main"),
          DeadEnd("example.com"), true);
  Install(StockManifest(kSettingsPackage, "Settings", "com.android.settings.Settings"),
          DeadEnd("Settings"), true);
  Start(kLauncherPackage);
  changed_ = std::move(changed);
}

ActivityManager::~ActivityManager() = default;

void ActivityManager::Install(Manifest manifest, AppFactory factory, bool stock) {
  const std::string name = manifest.package;
  Kill(name, fmt::format("stop {} due to installPackageLI", name));
  Package& package = packages_[name];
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
}

ActivityManager::Launch ActivityManager::Start(const std::string& package) {
  if (!tasks_.empty() && tasks_.back() == package) return Launch::kAlreadyInFront;
  Package& installed = packages_.at(package);
  if (!installed.stock) ++core_.tally.launches;
  std::unique_ptr<Process>& process = processes_[package];
  const bool cold = !process;
  if (cold) {
    process = std::make_unique<Process>(*this, installed);
    process->reports.Started(installed.manifest.launcher);
    process->app = installed.factory(*process);
  }
  process->keyboard = false;
  std::erase(tasks_, package);
  tasks_.push_back(package);
  Changed();
  return cold ? Launch::kCold : Launch::kHot;
}

void ActivityManager::ForceStop(const std::string& package) {
  packages_.at(package).last_crash.reset();
  if (alert_ && alert_->package == package) Dismiss();
  Kill(package, fmt::format("stop {} due to from pid {}", package, NewPid()));
}

std::optional<int> ActivityManager::PidOf(const std::string& package) const {
  const auto found = processes_.find(package);
  if (found == processes_.end()) return std::nullopt;
  return found->second->reports.pid;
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
    windows.push_back(PermissionDialog(display, process.manifest().label, process.permission,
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

void ActivityManager::AwaitAnr(Process& process) {
  process.state = Process::State::kHungWithInput;
  const Duration timeout = core_.settings.anr_timeout;
  process.timers.After(timeout, [this, &process, timeout] {
    ++core_.tally.anrs;
    process.reports.AnrDetected(process.app->Activity(), timeout);
  });
  process.timers.After(timeout + kStackDumpTime, [this, &process, timeout] {
    process.reports.AnrDumped(process.app->Activity(), timeout);
    alert_ = {Alert::Kind::kAnr, process.reports.package};
    Changed();
  });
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
    tasks_.pop_back();  // the process lives on, as it has since Android 12
    Changed();
  }
}

void ActivityManager::Home() {
  if (alert_ && alert_->kind == Alert::Kind::kCrash) Dismiss();
  Start(kLauncherPackage);
}

void ActivityManager::HideKeyboard() {
  front().keyboard = false;
  Changed();
}

// The app is on the stack, so its process may end only in a later task.
void ActivityManager::Fail(Process& process, const Failure& failure) {
  if (process.state != Process::State::kRunning) return;
  ++core_.tally.faults[failure.name];
  process.state = Process::State::kDying;
  switch (failure.kind) {
    case Failure::Kind::kHang:
      process.state = Process::State::kHung;
      break;
    case Failure::Kind::kJava:
      process.reports.JavaCrash(failure);
      process.timers.After(kDeathTime, [this, &process] { Crashed(process); });
      break;
    case Failure::Kind::kNative:
      process.reports.FatalSignal();
      process.timers.After(kTombstoneTime, [this, &process, failure] {
        process.reports.Tombstone(failure, NewPid(), core_.clock.wall());
        Crashed(process);
      });
      break;
    case Failure::Kind::kHandled:
      process.timers.After(kDeathTime, [this, &process] {
        process.reports.Died(&process == &front());
        Remove(process.manifest().package);
      });
      break;
  }
}

void ActivityManager::Crashed(Process& process) {
  const std::string& name = process.manifest().package;
  const auto previous = std::exchange(process.package.last_crash, core_.clock.now());
  if (previous && core_.clock.now() - *previous < kCrashMemory) {
    process.reports.CrashedTooOften();
    alert_ = {Alert::Kind::kCrash, name};
    Kill(name, "crash");
  } else {
    process.reports.Died(&process == &front());
    Remove(name);
  }
}

void ActivityManager::Kill(const std::string& package, std::string_view reason) {
  if (!processes_.contains(package)) return;
  processes_.at(package)->reports.Killed(reason);
  Remove(package);
}

void ActivityManager::Remove(const std::string& package) {
  if (alert_ && alert_->kind == Alert::Kind::kAnr && alert_->package == package) alert_.reset();
  std::erase(tasks_, package);
  processes_.erase(package);
  if (package == kLauncherPackage) {
    tasks_.clear();
    Start(kLauncherPackage);
  }
  Changed();
}

void ActivityManager::Dismiss() {
  alert_.reset();
  Changed();
}

void ActivityManager::Changed() {
  if (std::string activity = front().app->Activity(); activity != resumed_) {
    resumed_ = std::move(activity);
    front().reports.Resumed(resumed_);
  }
  changed_();
}

}  // namespace troop::sim
