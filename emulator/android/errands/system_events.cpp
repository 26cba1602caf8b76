#include "emulator/android/errands/system_events.h"

#include <array>
#include <cmath>

#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/android/errands/refusal.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/proto/emulator_controller.pb.h"
#include "emulator/android/shell_output.h"
#include "emulator/patience.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
namespace control = ::android::emulation::control;

constexpr auto kTimeToTurn = 600ms;  // Android waits half a second for the sensor to come to rest
constexpr auto kTimeToRing = 1500ms;
constexpr auto kTimeToDie = 5s;

struct Needs {
  int api_level = 0;
  const char* value = "";  // a pattern
};

// In the order of SystemEvent::Kind.
constexpr std::array<Needs, kEventNames.size()> kNeeds = {{
    {0, "[0-3]"},
    {0, ""},
    {0, ""},
    {23, "RUNNING_(MODERATE|LOW|CRITICAL)"},
    {0, "[1-9][0-9]?|100"},  // at 0, Android would shut down
    {0, R"(\+?\d{1,20})"},
    {0, "(?s).{1,1000}"},
    {0, R"(-?[\d.]+,-?[\d.]+)"},
    {29, "on|off"},
    {24, R"(0\.[1-9]\d?|[1-9](\.\d\d?)?)"},
    {33, "[a-zA-Z]{2,8}(-[a-zA-Z0-9]{1,8}){0,8}"},
    {23, R"(\w[\w.]*)"},
    {26, "on|off"},  // an older shell may not switch Wi-Fi
    {0, R"(\w[\w.]*)"},
}};

template <typename State>
State Current(const Controls& controls, const Setting& setting) {
  State state;
  state.ParseFromString(controls.Get(setting));
  return state;
}

void TurnSensor(Changes& changes, Warnings& warnings, int quarter_turns) {
  if (!changes.controls().AutoRotates()) {
    warnings.Once("auto-rotate",
                  fmt::format("Auto-rotate is off on {}, so the app is not rotated. To turn it on: "
                              "adb shell settings put system accelerometer_rotation 1",
                              changes.controls().adb().serial()));
    throw Denied("auto-rotate is off, so the display would not turn");
  }
  static constexpr std::array<float, 4> kDegrees = {0, 90, 180, -90};
  control::PhysicalModelValue pose;
  pose.set_target(control::PhysicalModelValue::ROTATION);
  for (const float angle : {0.F, 0.F, kDegrees.at(quarter_turns)}) {
    pose.mutable_value()->add_data(angle);
  }
  changes.Make({Setting::Kind::kPose}, pose.SerializeAsString());
}

}  // namespace

void Rotate(Changes& changes, Warnings& warnings, int quarter_turns) {
  if (changes.controls().emulated()) {
    TurnSensor(changes, warnings, quarter_turns);
  } else {
    changes.Make({Setting::Kind::kAutoRotate}, "0");
    changes.Make({Setting::Kind::kUserRotation}, std::to_string(quarter_turns));
  }
  Pause(kTimeToTurn, changes.controls().stop());
}

void SystemEvents::Cause(const SystemEvent& event) {
  using enum SystemEvent::Kind;
  Check(event);
  const std::string& value = event.value;
  switch (event.kind) {
    case kRotate:
      Rotate(changes_, warnings_, std::stoi(value));
      break;
    case kBackground:
      lifecycle().StepAway([] {});
      break;
    case kProcessDeath:
      KillProcess();
      break;
    case kLowMemory:
      controls_.Command({"am", "send-trim-memory", lifecycle().FindProcess().name, value});
      break;
    case kBattery:
      Drain(std::stoi(value));
      break;
    case kCall:
      Ring(value);
      break;
    case kSms:
      controls_.SendSms(value);
      break;
    case kGps:
      Locate(value);
      break;
    case kDarkMode:
      changes_.Make({Setting::Kind::kDarkMode}, value == "on" ? "yes" : "no");
      break;
    case kFontScale:
      changes_.Make({Setting::Kind::kFontScale}, value);
      break;
    case kLocale:
      changes_.Make({Setting::Kind::kLocales, package()}, value);
      break;
    case kRevokePermission:
      Revoke(value);
      break;
    case kNetwork:
      changes_.Make({Setting::Kind::kWifi}, value);
      if (controls_.HasSim()) changes_.Make({Setting::Kind::kMobileData}, value);
      break;
    case kSwitchApp:
      Switch(value);
      break;
  }
}

void SystemEvents::Check(const SystemEvent& event) {
  const Needs& needs = kNeeds.at(static_cast<int>(event.kind));
  if (!RE2::FullMatch(event.value, needs.value)) {
    throw Denied(fmt::format("{} cannot take '{}'", Name(event.kind), Excerpt(event.value)));
  }
  if (api_level() < needs.api_level) {
    throw Denied(fmt::format("{} needs API {}, and the device has {}", Name(event.kind),
                             needs.api_level, api_level()));
  }
  if (!controls_.emulated()) CheckPhone(event.kind);
}

void SystemEvents::CheckPhone(SystemEvent::Kind kind) {
  using enum SystemEvent::Kind;
  if (kind == kCall || kind == kSms || kind == kGps) {
    throw Denied(fmt::format("{} needs an emulator", Name(kind)));
  }
  if (kind == kBattery && api_level() < 23) throw Denied("battery needs API 23 on a phone");
  // adb reaches an emulator through a pipe of its own. These are HOST:PORT and mDNS names.
  if (kind == kNetwork && RE2::PartialMatch(controls_.adb().serial(), R"(:\d+$|\._tcp\.?$)")) {
    throw Denied("adb reaches this device over the network");
  }
}

// `am kill` spares a process that Android still needs, such as one that is saving its state. The
// log gives it as the system's doing.
void SystemEvents::KillProcess() {
  Lifecycle app = lifecycle();
  const Lifecycle::Process process = app.FindProcess();
  app.StepAway([&] {
    log_.CatchUp();
    const auto dies = [&] {
      controls_.Command({"am", "kill", package()});
      return app.HasEnded(process);
    };
    if (!WaitFor(dies, kTimeToDie)) {
      throw Refused("Android keeps the process alive, as it does for a foreground service");
    }
  });
}

void SystemEvents::Drain(int percent) {
  if (!controls_.emulated())
    return changes_.Make({Setting::Kind::kFakeBattery}, std::to_string(percent));
  const Setting setting{Setting::Kind::kBattery};
  auto battery = Current<control::BatteryState>(controls_, setting);
  if (!battery.hasbattery()) throw Denied("the emulator has no battery");
  battery.set_chargelevel(percent);
  battery.set_charger(control::BatteryState::NONE);
  battery.set_status(control::BatteryState::DISCHARGING);
  changes_.Make(setting, battery.SerializeAsString());
}

void SystemEvents::Ring(const std::string& number) {
  const Setting call{Setting::Kind::kCall, number};
  changes_.Make(call, "on");
  Pause(kTimeToRing, controls_.stop());
  changes_.Undo(call);
  lifecycle().Return();
}

void SystemEvents::Locate(const std::string& place) {
  double latitude = 0;
  double longitude = 0;
  if (!RE2::FullMatch(place, "(.*),(.*)", &latitude, &longitude) || std::abs(latitude) > 90 ||
      std::abs(longitude) > 180) {
    throw Denied(Excerpt(place) + " is not on Earth");
  }
  const Setting setting{Setting::Kind::kGps};
  auto fix = Current<control::GpsState>(controls_, setting);
  fix.set_latitude(latitude);
  fix.set_longitude(longitude);
  changes_.Make(setting, fix.SerializeAsString());
}

// A user does this from Settings, so the app has saved its state by then.
void SystemEvents::Revoke(const std::string& permission) {
  const Setting setting{Setting::Kind::kPermission, fmt::format("{}/{}/{}", package(), permission,
                                                                CurrentUser(controls_.adb()))};
  if (controls_.Get(setting) != "on") throw Denied(permission + " is not granted");
  Lifecycle app = lifecycle();
  const Lifecycle::Process process = app.FindProcess();
  app.StepAway([&] {
    log_.BeforeKill(package());
    changes_.Make(setting, "off");
    WaitFor([&] { return app.HasEnded(process); }, kTimeToDie);
  });
}

void SystemEvents::Switch(const std::string& wanted) {
  if (wanted == package()) return lifecycle().StepAway([] {});
  App* app = apps_.Find(wanted);
  if (app == nullptr || !app->launchable()) {
    throw Denied(wanted + " is not among the tested apps that can be launched");
  }
  try {
    app->Show();
  } catch (const LaunchFailed& failure) {
    throw Refused(failure.what());
  }
  apps_.Select(*app);
}

int SystemEvents::api_level() {
  if (!api_level_) api_level_ = ApiLevel(controls_.adb());
  return *api_level_;
}

}  // namespace troop::android
