#pragma once

#include <array>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/android/adb.h"
#include "emulator/android/errands/keeper.h"
#include "emulator/android/rpc.h"

namespace troop::android {

// A part of a device's state that a system event changes, and that can be put back.
struct Setting {
  // The comments say what its value is.
  enum class Kind {
    kPose,        // a serialized PhysicalModelValue
    kBattery,     // a serialized BatteryState
    kGps,         // a serialized GpsState
    kCall,        // on while it rings
    kDarkMode,    // a word of `cmd uimode night`
    kFontScale,   // a number, or null if it was never set
    kLocales,     // language tags with commas between, or none
    kPermission,  // on if granted
    kWifi,        // on or off
    kMobileData,  // on or off
    // A phone has these in place of the first two.
    kUserRotation,  // quarter turns, or null if it was never set
    kAutoRotate,    // 1, 0 or null
    kFakeBattery,   // percent, or off
  };

  Kind kind = Kind::kPose;
  std::string subject;  // a call's number, the locales' package, or `package/permission/user`
  auto operator<=>(const Setting&) const = default;
};

inline constexpr auto kSettingNames = std::to_array<std::string_view>(
    {"pose", "battery", "gps", "call", "dark-mode", "font-scale", "locales", "permission", "wifi",
     "mobile-data", "user-rotation", "auto-rotate", "fake-battery"});

constexpr std::string_view Name(Setting::Kind kind) {
  return kSettingNames.at(static_cast<int>(kind));
}

// What sets it. Empty if only an emulator's controls can.
ShellCommands CommandsFor(const Setting& setting, const std::string& value);

// Works one device's controls, over gRPC and the shell. Calls block, and throw Refused if the
// device will not do it. What it is given must outlive it.
class Controls {
 public:
  // Only an emulator has a `channel`.
  Controls(const Adb& adb, RpcChannel* channel, std::stop_token stop)
      : adb_(adb), channel_(channel), stop_(std::move(stop)) {}

  std::string Get(const Setting& setting) const;
  void Set(const Setting& setting, const std::string& value) const;

  bool emulated() const { return channel_ != nullptr; }
  bool AutoRotates() const;
  bool HasSim() const;
  void SendSms(const std::string& text) const;

  // For a command that prints nothing when it works.
  void Command(const std::vector<std::string>& words) const;

  const Adb& adb() const { return adb_; }
  const std::stop_token& stop() const { return stop_; }

 private:
  std::string Query(const std::vector<std::string>& words, const char* pattern) const;
  bool PropertyHas(const char* name, const char* pattern) const;
  bool UsesMobileData() const;
  void SetByShell(const Setting& setting, const std::string& value) const;
  void SetCall(const std::string& number, bool ringing) const;
  void Ask(std::string_view method, const Message& request, Message* reply = nullptr) const;
  template <typename State>
  std::string Fetch(std::string_view method, const Message& request) const;
  template <typename State>
  void Store(std::string_view method, const std::string& bytes) const;

  const Adb& adb_;
  RpcChannel* channel_;
  std::stop_token stop_;
};

}  // namespace troop::android
