#pragma once

#include <string>

#include "emulator/android/adb.h"
#include "emulator/fault.h"

namespace troop::android {

// From `getprop`; empty if it is not set.
std::string Property(const Adb& adb, const std::string& name);

// As android.os.Build has it.
SystemBuild ReadBuild(const Adb& adb);

}  // namespace troop::android
