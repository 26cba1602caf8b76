#include "emulator/android/launch/launcher.h"

#include <algorithm>
#include <atomic>
#include <list>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "emulator/android/adb.h"
#include "emulator/android/emulator_device.h"
#include "emulator/android/gate.h"
#include "emulator/android/launch/emulator_process.h"
#include "emulator/android/launch/sdk.h"
#include "emulator/android/site.h"
#include "emulator/error.h"
#include "emulator/patience.h"
#include "emulator/renewable.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::minutes kBootPatience{10};

void RequireAmong(const std::vector<std::string>& known, const std::string& name,
                  std::string_view kind) {
  if (std::ranges::count(known, name) > 0) return;
  throw BadInput(fmt::format(
      "there is no {} named {}; {}", kind, name,
      known.empty() ? "there are none" : fmt::format("there are {}", fmt::join(known, ", "))));
}

void TurnOffAnimations(const Adb& adb) {
  for (const char* scale :
       {"window_animation_scale", "transition_animation_scale", "animator_duration_scale"}) {
    adb.Shell({"settings", "put", "global", scale, "0"});
  }
}

// The place of one emulator after another, all with one serial.
struct Slot {
  std::string serial() const { return fmt::format("emulator-{}", ports.console()); }

  const PortLease ports;
  std::optional<EmulatorProcess> emulator;
};

// Each slot is for one thread at a time.
class Launcher {
 public:
  Launcher(EmulatorTarget target, std::filesystem::path program, int boots_at_once)
      : program_(std::move(program)),
        site_(WithOwnAdb(std::move(target))),
        booting_(boots_at_once) {
    adb_.Ensure();
  }

  const Site& site() const { return site_; }
  Slot& AddSlot() { return slots_.emplace_back(); }

  std::unique_ptr<Device> Open(Slot& slot, const std::stop_token& stop) {
    if (const auto obituary = slot.emulator ? slot.emulator->Obituary() : std::nullopt) {
      spdlog::warn("{}: {}", slot.serial(), *obituary);
    }
    slot.emulator.reset();
    try {
      const Endpoint endpoint = Boot(slot, stop);
      TurnOffAnimations(Adb(adb_.port(), slot.serial(), stop));
      return MakeEmulatorDevice(site_.parts(), site_.target(), slot.serial(), endpoint);
    } catch (const std::exception&) {
      if (!stop.stop_requested()) slot.emulator.reset();
      throw;
    }
  }

 private:
  EmulatorTarget WithOwnAdb(EmulatorTarget target) {
    target.host = {.adb_port = adb_.port(), .private_adb = &adb_};
    return target;
  }

  const BootPlan& plan() const { return *site_.target().boot; }

  Endpoint Boot(Slot& slot, const std::stop_token& stop) {
    const Gate::Pass pass = booting_.Enter(stop);
    const EmulatorProcess& emulator = Start(slot, stop);
    const Clock::time_point deadline = Clock::now() + kBootPatience;
    for (auto pause = 10ms;; pause = std::min(2 * pause, 500ms)) {
      const std::optional<Endpoint> endpoint = emulator.endpoint();
      const auto obstacle = endpoint ? site_.Approach(slot.serial(), stop)
                                     : Site::Obstacle{"it has written no discovery file"};
      CheckProgress(emulator);
      if (!obstacle) {
        ever_booted_ = true;
        return *endpoint;
      }
      if (Clock::now() > deadline || !Pause(pause, stop)) {
        throw std::runtime_error(
            fmt::format("the emulator did not boot in {} minutes ({}), having said: {}",
                        kBootPatience.count(), obstacle->words, emulator.Complaints()));
      }
    }
  }

  // An emulator locks its AVD as it starts, and one that waits 10 s for the lock gives up.
  const EmulatorProcess& Start(Slot& slot, const std::stop_token& stop) {
    const Gate::Pass pass = starting_.Enter(stop);
    adb_.Ensure(stop);
    const auto& emulator = slot.emulator.emplace(program_, plan(), slot.ports, adb_.environment());
    WaitFor([&] { return emulator.endpoint() || emulator.Obituary(); }, 20s, stop);
    return emulator;
  }

  void CheckProgress(const EmulatorProcess& emulator) {
    if (const auto obituary = emulator.Obituary()) Fail(*obituary, /*tries=*/3);
    if (plan().snapshot.empty()) return;
    if (const auto problem = emulator.SnapshotProblem()) {
      Fail(fmt::format("the emulator did not load the snapshot {}: {}", plan().snapshot, *problem),
           /*tries=*/1);
    }
  }

  // What fails `tries` times and has never worked, such as a host with no KVM, will not mend.
  [[noreturn]] void Fail(const std::string& reason, int tries) {
    if (!ever_booted_ && ++failures_ >= tries) throw BadInput(reason);
    throw std::runtime_error(reason);
  }

  const std::filesystem::path program_;
  AdbServer adb_ = AdbServer::Private();
  Site site_;
  Gate booting_;
  Gate starting_{1};
  std::atomic<bool> ever_booted_ = false;
  std::atomic<int> failures_ = 0;
  std::list<Slot> slots_;
};

// A device's hold on its slot. Its end only tells the emulator to stop, and the launcher's end
// waits for them all, so a fleet stops as fast as one does.
struct Tenancy {
  ~Tenancy() {
    if (slot.emulator) slot.emulator->Stop();
  }

  const std::shared_ptr<Launcher> launcher;
  Slot& slot;
};

std::unique_ptr<Device> Offer(const std::shared_ptr<Launcher>& launcher, const BootPlan& plan) {
  const auto tenancy = std::make_shared<Tenancy>(launcher, launcher->AddSlot());
  DeviceInfo info = launcher->site().Describe(tenancy->slot.serial());
  info.booted_by_troop = true;
  info.lifetime = plan.lifetime;
  const auto open = [tenancy](const std::stop_token& stop) {
    return tenancy->launcher->Open(tenancy->slot, stop);
  };
  return std::make_unique<Renewable>(std::move(info), open, !plan.snapshot.empty());
}

}  // namespace

Devices Launch(const EmulatorTarget& target) {
  const BootPlan& plan = *target.boot;
  CheckEmulatorArguments(plan.arguments);
  const std::filesystem::path program = FindEmulator(plan.program);
  RequireAmong(ListAvds(program), plan.avd, "AVD");
  const Avd avd = ReadAvd(plan.avd, plan.arguments);
  if (!plan.snapshot.empty() && !avd.folder.empty()) {
    RequireAmong(avd.snapshots, plan.snapshot, "snapshot");
  }
  const Capacity capacity = Capacity::OfHost();
  for (const std::string& shortage : Shortages(avd, plan.count, capacity)) {
    spdlog::warn("{}", shortage);
  }

  // A boot keeps all of its cores busy. Half of the host is left for those that are at work.
  const int boots_at_once = std::max(2, static_cast<int>(capacity.cores / avd.cores / 2));
  const auto launcher = std::make_shared<Launcher>(target, program, boots_at_once);
  spdlog::info("Booting {} of {}, up to {} at a time; `adb -P {}` reaches them", plan.count,
               plan.avd, boots_at_once, launcher->site().target().host.adb_port);
  Devices devices;
  for (int i = 0; i < plan.count; ++i) devices.push_back(Offer(launcher, plan));
  return devices;
}

}  // namespace troop::android
