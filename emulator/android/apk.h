#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace troop::android {

struct Manifest {
  std::string package;
  std::vector<std::string> activities;  // full class names
};

// Throws BadInput if the file is no APK.
Manifest ReadManifest(const std::filesystem::path& apk);

}  // namespace troop::android
