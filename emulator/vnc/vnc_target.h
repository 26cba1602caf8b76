#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "emulator/android/emulator_target.h"
#include "emulator/device.h"

namespace troop::vnc {

struct VncTarget {
  std::vector<std::string> addresses;
  std::filesystem::path password_file;
  bool may_enter = false;
  std::chrono::milliseconds freeze_patience{10'000};  // for a screen to answer input
  std::chrono::milliseconds server_patience{15'000};  // for a server to answer at all
  bool needs_pointer = false;  // one that cannot aim is degraded even before its first touch
};

// A device for each address, which connects at its first reset. Throws BadInput for a bad address
// or password file.
Devices Open(const VncTarget& target);

// The same for Android: each address shows the device whose serial has the same place in its list.
Devices Open(const VncTarget& target, const android::EmulatorTarget& android);

}  // namespace troop::vnc
