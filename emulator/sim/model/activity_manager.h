#pragma once

#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "emulator/sim/model/app.h"
#include "emulator/sim/model/log.h"
#include "emulator/sim/model/settings.h"
#include "emulator/sim/model/tally.h"

namespace troop::sim {

// What the parts of one phone share.
struct Core {
  Clock& clock;
  const Settings& settings;
  std::mt19937 random;
  Log log{clock};
  Tally tally;
};

struct Package {
  Manifest manifest;
  AppFactory factory;
  bool stock = false;
  int uid = 0;
  std::set<std::string> storage;
  std::optional<Time> last_crash;
};

// The installed packages, their processes, and which of them is in front.
class ActivityManager {
 public:
  enum class Launch { kCold, kHot, kAlreadyInFront };

  // `changed` is called whenever the windows may differ.
  ActivityManager(Core& core, Task changed);
  ~ActivityManager();

  const std::map<std::string, Package>& packages() const { return packages_; }
  void Install(Manifest manifest, AppFactory factory, bool stock = false);

  // These take the name of an installed package.
  void Uninstall(const std::string& package);
  void ClearData(const std::string& package);
  Launch Start(const std::string& package);
  void ForceStop(const std::string& package);

  std::optional<int> PidOf(const std::string& package) const;
  int NewPid() { return next_pid_ += 1 + static_cast<int>(core_.random() % 40); }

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

 private:
  class Process;
  struct Alert {
    enum class Kind { kCrash, kAnr } kind;
    std::string package;
  };

  Process& front() const { return *processes_.at(tasks_.back()); }
  void AwaitAnr(Process& process);
  void Fail(Process& process, const Failure& failure);
  void Crashed(Process& process);
  void Kill(const std::string& package, std::string_view reason);
  void Remove(const std::string& package);
  Window AlertWindow(Size display);
  void Dismiss();
  void Changed();

  Core& core_;
  Task changed_;
  std::map<std::string, Package> packages_;
  std::map<std::string, std::unique_ptr<Process>> processes_;
  std::vector<std::string> tasks_;  // the last is in front
  std::optional<Alert> alert_;
  std::string resumed_;
  int next_pid_ = 2000;
  int next_uid_ = 10190;
};

}  // namespace troop::sim
