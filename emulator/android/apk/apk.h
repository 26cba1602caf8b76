#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emulator/surface.h"

namespace troop::android {

// What a device knows of an installed app that its files do not say.
struct RunTimeState {
  int api_level = 0;                       // chooses among resources; 0 for the newest
  std::optional<bool> application;         // whether it is enabled, if that has been overridden
  std::map<std::string, bool> components;  // the same, by full class name
};

struct ApkQuery {
  std::vector<std::filesystem::path> files;  // one app: its base and any splits, in any order
  bool read_code = false;                    // for extras, query parameters and URI paths
  RunTimeState state;
};

// Throws BadInput, with the file's name and the cause, if a file is no APK or is too large.
Surface ReadSurface(const ApkQuery& query);

// Debug builds often carry LeakCanary's launcher beside the app's own.
inline bool IsOfDebugTool(std::string_view activity) {
  return activity.find("leakcanary.") != std::string_view::npos;
}

}  // namespace troop::android
