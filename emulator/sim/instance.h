#pragma once

#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "emulator/sim/avd.h"
#include "emulator/sim/discovery.h"
#include "emulator/sim/flags.h"
#include "emulator/sim/guest/guest.h"
#include "emulator/sim/paint/painter.h"
#include "emulator/sim/stats.h"
#include "emulator/sim/wire/console.h"
#include "emulator/sim/wire/loop.h"
#include "emulator/sim/wire/rpc.h"

namespace troop::sim {

struct InstalledApp {
  Manifest manifest;
  AppFactory factory;
  std::shared_ptr<const std::string> apk;
};

// What the instances of a process share.
struct Shared {
  const Flags& flags;
  const AvdInUse& avd;
  Loop& loop;
  std::vector<InstalledApp> apps;  // the first is dev.troop.demo
  Painter painter;
  ApkShelf apks;
  std::ofstream fault_log;
};

// One emulator: a phone, its three ports and its discovery file. Make and stop it inside a turn.
class Instance {
 public:
  // `killed` is called after the console has stopped it.
  Instance(Shared& shared, int index, Task killed);

  void Start(RpcServers& servers);  // throws if a port is taken
  void Stop();
  Guest& guest() { return guest_; }
  bool running() const { return discovery_.has_value(); }
  std::string Stats() { return StatsOf(phone_, guest_.serial); }

 private:
  void ListenOnFirstFreePorts();
  void Listen(int port);
  void StartAsPhone();
  void Announce();

  Shared& shared_;
  int index_;
  Phone phone_;
  Guest guest_;
  std::shared_ptr<char> appium_ = std::make_shared<char>();  // its hold on UiAutomation
  Timers timers_;
  Timers announcer_;
  std::optional<DiscoveryFile> discovery_;
  ConsoleOptions console_options_;
  int port_ = 0;
  std::shared_ptr<void> console_;
  std::shared_ptr<void> adb_;
  std::shared_ptr<void> vnc_;
  Task stop_grpc_;
  Subscription on_failure_;
  Subscription on_fall_;
};

}  // namespace troop::sim
