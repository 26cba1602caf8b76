#include "emulator/android/site.h"

#include <set>

#include <fmt/format.h>

#include "emulator/android/adb.h"
#include "emulator/android/emulator_device.h"
#include "emulator/android/properties.h"
#include "emulator/android/shell_output.h"
#include "emulator/patience.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

EmulatorTarget WithoutRepeats(EmulatorTarget target) {
  std::set<std::string> seen = {target.package};
  std::erase_if(target.other_packages, [&](auto& package) { return !seen.insert(package).second; });
  return target;
}

// The property stays set while the system's server starts over, as it does after a crash.
bool HasBooted(const Adb& adb) {
  return Property(adb, "sys.boot_completed") == "1" &&
         !ParsePackages(adb.Shell({"pm", "list", "packages"}).output).empty();
}

}  // namespace

Site::Site(EmulatorTarget target)
    : target_(WithoutRepeats(std::move(target))),
      users_adb_(target_.host.adb_port),
      parts_(std::make_shared<SharedParts>()) {
  parts_->approach = [this](const std::string& serial, const std::stop_token& stop) {
    const std::optional<Obstacle> obstacle = Approach(serial, stop);
    return obstacle ? std::optional(obstacle->words) : std::nullopt;
  };
}

DeviceInfo Site::Describe(const std::string& serial) const {
  return {.serial = serial,
          .package = target_.package,
          .runs_errands = true,
          .other_packages = target_.other_packages};
}

std::unique_ptr<Device> Site::Offer(DeviceInfo info, Renewable::Opener connect) {
  parts_->watches[info.serial];
  auto open = [site = shared_from_this(), serial = info.serial,
               connect = std::move(connect)](const std::stop_token& stop) {
    site->Reach(serial, stop);
    return connect(stop);
  };
  return std::make_unique<Renewable>(std::move(info), std::move(open));
}

void Site::Reach(const std::string& serial, const std::stop_token& stop) {
  const Clock::time_point began = Clock::now();
  for (auto pause = 10ms; const auto obstacle = Approach(serial, stop);) {
    const bool too_late = Clock::now() - began > (obstacle->listed ? 180s : 5s);
    if (too_late || !Pause(pause, stop)) throw std::runtime_error(obstacle->words);
    pause = std::min(2 * pause, 500ms);
  }
}

std::optional<Site::Obstacle> Site::Approach(const std::string& serial,
                                             const std::stop_token& stop) {
  adb().Ensure(stop);
  const int port = adb().port();
  try {
    auto states = ListDevices(port, stop);
    if (!states.contains(serial)) {
      const std::string answer = adb().Introduce(serial, stop);
      return Obstacle{fmt::format("{} has exited or is out of reach: {}", serial,
                                  answer.empty() ? "adb does not list it" : Excerpt(answer))};
    }
    if (states[serial] != "device") {
      return Obstacle{fmt::format("adb says that {} is {}", serial, Excerpt(states[serial])), true};
    }
    if (HasBooted(Adb(port, serial, stop))) return std::nullopt;
    return Obstacle{"Android has not finished booting", true};
  } catch (const std::runtime_error& error) {
    return Obstacle{error.what(), true};
  }
}

}  // namespace troop::android
