#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/sim/model/app.h"

// The other apps on the phone, which a fuzzer may stray into.
namespace troop::sim {

inline constexpr const char* kLauncherPackage = "com.google.android.apps.nexuslauncher";
inline constexpr const char* kBrowserPackage = "com.android.chrome";
inline constexpr const char* kSettingsPackage = "com.android.settings";

// A home screen with an icon for each app that `list` gives.
AppFactory Launcher(std::function<std::vector<const Manifest*>()> list,
                    std::function<void(const std::string& package)> start);

// An app of one page, on which nothing leads anywhere.
AppFactory DeadEnd(std::string_view heading);

}  // namespace troop::sim
