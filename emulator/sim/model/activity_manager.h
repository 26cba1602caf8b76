#pragma once

#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "emulator/sim/model/app.h"
#include "emulator/sim/model/log.h"
#include "emulator/sim/model/package.h"
#include "emulator/sim/model/settings.h"
#include "emulator/sim/model/system_state.h"
#include "emulator/sim/model/tally.h"

namespace troop::sim {

// What the parts of one phone share.
struct Core {
  Clock& clock;
  const Settings& settings;
  std::mt19937 random;
  Log log{clock};
  Tally tally;
  SystemState system;
  Signal<const Failure&> failed;
};

struct Reports;

struct Launch {
  bool cold = false;       // it began a process
  bool moved = false;      // it brought the task to the front
  bool created = false;    // it made an activity
  bool delivered = false;  // an activity, new or old, gets the intent
};

struct Receipt {
  bool taken = false;  // by the app's code
  bool fatal = false;  // the process dies before it answers
  Duration wait{};     // until the answer or the death
  Reaction reaction;
};

// The installed packages, their processes, and which of them is in front. activity_manager.cpp has
// the tasks and their windows, and processes.cpp the life and death of processes.
class ActivityManager {
 public:
  // `changed` is called whenever the windows may differ.
  ActivityManager(Core& core, Task changed);
  ~ActivityManager();

  const std::map<std::string, Package>& packages() const { return packages_; }
  Package* Find(const std::string& package);
  void Install(Manifest manifest, AppFactory factory, bool stock = false);

  // These take the name of an installed package.
  void Uninstall(const std::string& package);
  void ClearData(const std::string& package);
  void Start(const std::string& package);  // as its icon does
  void ForceStop(const std::string& package);
  void RemoveTask(const std::string& package);  // its last activity has finished

  // Ends the process, if any. A task that is not in front survives, to be restored.
  void Evict(const std::string& package, std::string_view reason);

  // Of the package's process, if it has one that runs and answers. The next three need such a one.
  const Reports* ReportsOf(const std::string& package) const;
  void Inflict(const std::string& package, const Failure& failure);
  void BlameForStall(const std::string& package);  // an ANR, though it answers
  void Slay(const std::string& package);           // SIGKILL from outside the activity manager

  // The system dies with every process, and later starts with none but the launcher.
  void Halt();
  void StartOver();

  // These take an explicit intent for a component that exists.
  Launch Start(const Intent& intent);
  Receipt Deliver(const std::shared_ptr<Attempt>& attempt);

  std::optional<int> PidOf(const std::string& package) const;
  int NewPid() { return next_pid_ += 1 + static_cast<int>(core_.random() % 40); }
  int& trim_level(const std::string& running_package);

  // Whether the package's process is in front, or was less than that long ago.
  bool InFrontWithin(const std::string& package, Duration time) const;

  // An activity that has left the front takes a moment to stop.
  bool HasStopped(const std::string& package) const {
    return !InFrontWithin(package, core_.settings.launch_time / 2);
  }

  std::string Activity() const;  // "package/full.Class"
  std::vector<Window> Windows(Size display);
  bool keyboard_shown() const;
  bool outside_app() const;  // a stock app has the focus

  // Whether the focused window belongs to a process whose main thread is stuck.
  bool hung() const;

  // Whether that window takes input. If it is hung, the input waits, and an ANR will follow.
  bool OfferInput();

  void Back();
  void Home();
  void HideKeyboard();
  void Rotated();

 private:
  class Process;
  struct Alert {
    enum class Kind { kCrash, kAnr } kind;
    std::string package;
  };

  Process& front() const { return *processes_.at(tasks_.back()); }
  Process& Resume(Package& package, const std::string& activity);
  Window AlertWindow(Size display);
  void Dismiss();
  void Changed();

  Process& Spawn(Package& package, std::string_view cause, const std::string& component);
  void AwaitAnr(Process& process);
  Duration Fail(Process& process, const Failure& failure, Attempt* cause = nullptr);
  void Crashed(Process& process);
  void Kill(const std::string& package, std::string_view reason);
  void Remove(const std::string& package);

  Core& core_;
  Task changed_;
  std::map<std::string, Package> packages_;
  std::map<std::string, std::unique_ptr<Process>> processes_;
  std::vector<std::string> tasks_;  // the last is in front
  std::optional<Alert> alert_;
  std::string resumed_;
  std::string resumed_package_;
  int next_pid_ = 2000;
  int next_uid_ = 10190;
};

}  // namespace troop::sim
