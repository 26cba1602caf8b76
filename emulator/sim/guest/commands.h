#pragma once

#include <string_view>

#include "emulator/sim/guest/job.h"

namespace troop::sim {

// What a second UiAutomation is told.
inline constexpr std::string_view kAlreadyRegistered =
    "java.lang.IllegalStateException: UiAutomationService "
    "android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@4b1e7a3already "
    "registered!";

// Runs one of the device's programs, by its name or its path.
Outcome RunProgram(std::string_view name, Job& job);

// The larger programs, each in the file of its name.
Outcome Am(Job& job);
Outcome AppProcess(Job& job);
Outcome Dumpsys(Job& job);
Outcome Input(Job& job);
Outcome Logcat(Job& job);
Outcome Pm(Job& job);
Outcome Uiautomator(Job& job);

}  // namespace troop::sim
