#include "emulator/android/errands/controls.h"

#include <absl/strings/str_split.h>
#include <google/protobuf/empty.pb.h>
#include <re2/re2.h>

#include "emulator/android/errands/refusal.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/properties.h"
#include "emulator/android/proto/emulator_controller.pb.h"
#include "emulator/android/shell_output.h"
#include "emulator/patience.h"

namespace troop::android {
namespace {

namespace control = ::android::emulation::control;
using enum Setting::Kind;
using google::protobuf::Empty;

constexpr std::chrono::seconds kPatience{10};
constexpr auto kSmsSender = "+15555550100";                            // kept for fiction
constexpr auto kNightMode = R"(Night mode: (yes|no|auto|custom\w*))";  // never `unknown`
constexpr auto kSettingValue = R"((?m)^([\d.]+|null)$)";

std::string OnOff(bool on) { return on ? "on" : "off"; }

control::PhysicalModelValue AboutRotation() {
  control::PhysicalModelValue request;
  request.set_target(control::PhysicalModelValue::ROTATION);
  return request;
}

// The call itself succeeds whatever the modem says.
void Check(const control::PhoneResponse& reply) {
  if (reply.response() == control::PhoneResponse::OK) return;
  throw Refused("the emulator's modem says " +
                control::PhoneResponse::Response_Name(reply.response()));
}

// Its name in the system's table of settings.
std::string KeyOf(Setting::Kind kind) {
  if (kind == kFontScale) return "font_scale";
  return kind == kUserRotation ? "user_rotation" : "accelerometer_rotation";
}

struct Permission {
  std::string package;
  std::string name;
  int user = 0;
};

Permission PermissionOf(const Setting& setting) {
  std::vector<std::string> parts = absl::StrSplit(setting.subject, '/');
  parts.resize(3);
  return {parts[0], parts[1], ParseNumber(parts[2]).value_or(0)};
}

}  // namespace

ShellCommands CommandsFor(const Setting& setting, const std::string& value) {
  const bool on = value == "on";
  switch (setting.kind) {
    case kDarkMode:
      return {{"cmd", "uimode", "night", value}};
    case kFontScale:
    case kUserRotation:
    case kAutoRotate:
      if (value == "null") return {{"settings", "delete", "system", KeyOf(setting.kind)}};
      return {{"settings", "put", "system", KeyOf(setting.kind), value}};
    case kLocales:
      if (value.empty()) return {{"cmd", "locale", "set-app-locales", setting.subject}};
      return {{"cmd", "locale", "set-app-locales", setting.subject, "--locales", value}};
    case kPermission: {
      const auto [package, name, user] = PermissionOf(setting);
      return {ForUser(user, {"pm", on ? "grant" : "revoke"}, {package, name})};
    }
    case kWifi:
    case kMobileData:
      return {{"svc", setting.kind == kWifi ? "wifi" : "data", on ? "enable" : "disable"}};
    case kFakeBattery:
      if (value == "off") return {{"dumpsys", "battery", "reset"}};
      return {{"dumpsys", "battery", "unplug"}, {"dumpsys", "battery", "set", "level", value}};
    default:
      return {};
  }
}

std::string Controls::Get(const Setting& setting) const {
  switch (setting.kind) {
    case kPose:
      return Fetch<control::PhysicalModelValue>("getPhysicalModel", AboutRotation());
    case kBattery:
      return Fetch<control::BatteryState>("getBattery", Empty());
    case kGps:
      return Fetch<control::GpsState>("getGps", Empty());
    case kCall:
      return "off";
    case kDarkMode:
      return Query({"cmd", "uimode", "night"}, kNightMode);
    case kFontScale:
    case kUserRotation:
    case kAutoRotate:
      return Query({"settings", "get", "system", KeyOf(setting.kind)}, kSettingValue);
    case kFakeBattery:
      if (adb_.Shell({"dumpsys", "battery"}).output.find("UPDATES STOPPED") == std::string::npos) {
        return "off";
      }
      throw Denied("something else is faking the battery");
    case kLocales:
      return Query({"cmd", "locale", "get-app-locales", setting.subject}, R"( are \[(.*)\])");
    case kPermission: {
      const auto [package, name, user] = PermissionOf(setting);
      return OnOff(DumpPackage(adb_, package, user).permissions[name]);
    }
    case kWifi: {
      // 2 is on in spite of airplane mode, and 3 is off because of it.
      const std::string state = Query({"settings", "get", "global", "wifi_on"}, kSettingValue);
      return OnOff(state == "1" || state == "2");
    }
    case kMobileData:
      return OnOff(UsesMobileData());
  }
  return {};
}

void Controls::Set(const Setting& setting, const std::string& value) const {
  switch (setting.kind) {
    case kPose:
      return Store<control::PhysicalModelValue>("setPhysicalModel", value);
    case kBattery:
      return Store<control::BatteryState>("setBattery", value);
    case kGps:
      return Store<control::GpsState>("setGps", value);
    case kCall:
      return SetCall(setting.subject, value == "on");
    case kDarkMode:
      if (Query(CommandsFor(setting, value).front(), kNightMode) == value) return;
      throw Denied("the device's night mode is locked");
    default:
      return SetByShell(setting, value);
  }
}

void Controls::SetByShell(const Setting& setting, const std::string& value) const {
  const auto holds = [&] { return Get(setting) == value; };
  try {
    for (const auto& words : CommandsFor(setting, value)) {
      value == "null" ? void(Query(words, R"(Deleted (\d+) rows)")) : Command(words);
    }
  } catch (const Refused&) {
    if (holds()) return;  // a device that refused a change also refuses to undo it
    throw;
  }
  // `pm` and `svc` may do nothing without a word, and the modem's setting follows a moment later.
  const bool modem = setting.kind == kMobileData;
  if (!modem && setting.kind != kWifi && setting.kind != kPermission) return;
  if (!WaitFor(holds, modem ? kPatience : std::chrono::seconds(0), stop_)) {
    throw Refused("the device ignored the command");
  }
}

bool Controls::HasSim() const { return PropertyHas("gsm.sim.state", "READY|LOADED"); }

bool Controls::AutoRotates() const { return Get({kAutoRotate}) == "1"; }

void Controls::SendSms(const std::string& text) const {
  control::SmsMessage message;
  message.set_srcaddress(kSmsSender);
  message.set_text(text);
  control::PhoneResponse reply;
  Ask("sendSms", message, &reply);
  Check(reply);
}

void Controls::Command(const std::vector<std::string>& words) const {
  const ShellResult result = adb_.Shell(words);
  if (result.failed() || !WithoutLinkerWarnings(result.output).empty()) {
    throw Refused(ParseComplaint(result.output));
  }
}

std::string Controls::Query(const std::vector<std::string>& words, const char* pattern) const {
  const std::string output = adb_.Shell(words).output;
  std::string value;
  if (!RE2::PartialMatch(output, pattern, &value)) throw Refused(ParseComplaint(output));
  return value;
}

bool Controls::PropertyHas(const char* name, const char* pattern) const {
  return RE2::PartialMatch(Property(adb_, name), pattern);
}

// A phone with room for several SIMs has a setting for each, and `svc` works the default one's.
bool Controls::UsesMobileData() const {
  std::string key = "mobile_data";
  if (PropertyHas("persist.radio.multisim.config", "dsds|dsda|tsts")) {
    const std::string sim = adb_.Shell({"settings", "get", "global", "multi_sim_data_call"}).output;
    if (const auto number = ParseNumber(sim)) key += std::to_string(*number);
  }
  const std::string state = Query({"settings", "get", "global", key}, kSettingValue);
  return state == "null" ? !PropertyHas("ro.com.android.mobiledata", "false") : state != "0";
}

void Controls::SetCall(const std::string& number, bool ringing) const {
  control::PhoneCall call;
  call.set_operation(ringing ? control::PhoneCall::InitCall : control::PhoneCall::DisconnectCall);
  call.set_number(number);
  control::PhoneResponse reply;
  Ask("sendPhone", call, &reply);
  if (ringing) Check(reply);  // a call may have ended by itself
}

void Controls::Ask(std::string_view method, const Message& request, Message* reply) const {
  if (!emulated()) throw Denied("only an emulator can fake that");
  const RpcStatus status = channel_->Ask(method, &request, reply, kPatience, stop_);
  if (stop_.stop_requested()) throw std::runtime_error("interrupted");
  if (!status.ok) throw Refused(status.reason);
}

template <typename State>
std::string Controls::Fetch(std::string_view method, const Message& request) const {
  State state;
  Ask(method, request, &state);
  return state.SerializeAsString();
}

template <typename State>
void Controls::Store(std::string_view method, const std::string& bytes) const {
  State state;
  if (!state.ParseFromString(bytes)) throw Refused("that is no " + state.GetTypeName());
  Ask(method, state);
}

}  // namespace troop::android
