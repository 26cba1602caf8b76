#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "emulator/android/adb.h"
#include "emulator/android/apps.h"
#include "emulator/device.h"

namespace troop::android {

// Sends intents through the device's shell, and never as root. Calls block.
class IntentSender {
 public:
  IntentSender(const Adb& adb, Apps& apps, std::chrono::milliseconds patience)
      : adb_(adb), apps_(apps), patience_(patience) {}

  // Throws Refused or CommandTooLong if it cannot be sent at all.
  ActionDone Send(const Intent& intent);

  // `adb root` and `adb unroot` restart adbd as another user.
  void ForgetUser() { as_shell_.reset(); }

 private:
  ActionDone SendOnce(const Intent& intent);
  void AllowServices(const std::string& package);
  std::vector<std::string> FindShellUser() const;
  int api_level();
  int user();  // of Android, whose copy of the app is tested

  const Adb& adb_;
  Apps& apps_;
  std::chrono::milliseconds patience_;
  std::optional<std::vector<std::string>> as_shell_;  // the words that go before a command
  int api_level_ = 0;
  std::optional<int> user_;
};

}  // namespace troop::android
