#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>

#include "emulator/android/adb.h"
#include "emulator/intent.h"

namespace troop::android {

class LaunchFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One installed app, driven through the shell. Calls block.
class App {
 public:
  // `launch`, if given, opens it afresh in place of the launcher's intent.
  // `apks` are its files, if they are on this host.
  App(Adb adb, std::string package, std::optional<Intent> launch = {},
      std::vector<std::filesystem::path> apks = {});

  const std::string& package() const { return package_; }
  bool launchable() const { return launch_ || !launcher_.empty(); }

  // Grants them now, and again whenever clearing its data has revoked them.
  void KeepPermissionsGranted();

  void Stop();
  void ClearData() const;

  // Returns once the display is on and the app, if it is launchable, is in front. Throws BadInput
  // if Android will not take `launch`, and LaunchFailed if it will not take the launcher's intent.
  void Show();

 private:
  void FindLauncher();
  std::string Resolve(const Intent& intent) const;  // gives a class
  Intent LauncherIntent() const;
  Intent Complete(Intent launch) const;
  bool NeedsLaunch() const;
  void Uncover() const;
  std::optional<std::string> Start(const Intent& intent) const;  // gives the error, if any

  Adb adb_;
  std::string package_;
  std::vector<std::filesystem::path> apks_;
  std::string launcher_;  // a class
  std::optional<Intent> launch_;
  bool grants_ = false;
  bool shown_ = false;  // since it was last stopped
};

}  // namespace troop::android
