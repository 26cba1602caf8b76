#pragma once

#include <map>
#include <string>
#include <vector>

#include "emulator/android/adb.h"
#include "emulator/android/apk/apk.h"

namespace troop::android {

// What `dumpsys package PACKAGE` says of the app, for one user.
struct PackageDump {
  RunTimeState state;                       // without the API level
  std::map<std::string, bool> permissions;  // those that a user may change, and if each is granted
};

PackageDump ParsePackageDump(const std::string& output, int user);

PackageDump DumpPackage(const Adb& adb, const std::string& package, int user);

// The user in front, for whom `am` acts. Before Android 7 there is no telling, and it is 0.
int CurrentUser(const Adb& adb);

// `pm` and `content` act for user 0 unless they are told another, after the command's first words.
std::vector<std::string> ForUser(int user, std::vector<std::string> command,
                                 const std::vector<std::string>& arguments = {});

int ApiLevel(const Adb& adb);

}  // namespace troop::android
