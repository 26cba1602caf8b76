#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "emulator/android/adb.h"

namespace troop::android {

// The files that were given, with the *.apk in each folder in its place. Throws BadInput if a
// folder has none.
std::vector<std::filesystem::path> ApkFiles(const std::vector<std::filesystem::path>& given);

// Installs one app, a base APK and any splits, over any copy that is there and with its data kept.
// Throws BadInput if the package manager refuses the files.
void Install(const Adb& adb, const std::vector<std::filesystem::path>& apks);

// From `dumpsys package PACKAGE`: what the app asks for and does not have.
std::vector<std::string> ParseWithheldPermissions(const std::string& output, int user);

// All that a user could grant it in a dialog.
void GrantPermissions(const Adb& adb, const std::string& package);

}  // namespace troop::android
