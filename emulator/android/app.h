#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "emulator/android/adb.h"
#include "emulator/device.h"

namespace troop::android {

// The tested app on one device, driven through the shell. Calls block.
class App {
 public:
  // Waits for Android to boot and installs `apk`, if given. Throws BadInput if the package is not
  // there or has nothing to launch.
  App(Adb adb, std::string package, const std::filesystem::path& apk);

  // Returns once the app has been launched on a display that is on.
  void Reset(ResetKind kind);

 private:
  void CheckInstalled() const;
  std::string FindLauncher() const;
  void Stop() const;
  void ClearData() const;
  void Uncover() const;
  std::optional<std::string> Launch() const;  // gives the error, if there is one

  Adb adb_;
  std::string package_;
  std::string launcher_;
};

}  // namespace troop::android
