#pragma once

#include <optional>
#include <string>
#include <vector>

#include "imaging/geometry.h"

// Reads what Android's shell tools print. Activities come back as `package/full.Class`.
namespace troop::android {

// Any output, cut down to one line for a message.
std::string Excerpt(const std::string& output);

// An old device's linker grumbles before any program starts.
std::string WithoutLinkerWarnings(const std::string& output);

// Why a command failed, in one line, without its usage text or stack trace. Never empty.
std::string ParseComplaint(const std::string& output);

// From `dumpsys activity activities` or `dumpsys window`.
std::optional<std::string> ParseResumedActivity(const std::string& output);

// From `dumpsys activity activities`: whether the package's have all saved their state and stopped.
bool ParseStopped(const std::string& output, const std::string& package);

// From the same: the process of the package's topmost activity.
std::optional<std::string> ParseActivityProcess(const std::string& output,
                                                const std::string& package);

// From the `ps` of Android 5 and 6.
std::optional<int> ParsePid(const std::string& output, const std::string& process);

// From `dumpsys power`, or the window policy's part of another dump.
std::optional<bool> ParseAwake(const std::string& output);

// `dumpsys input_method`
bool ParseKeyboardShown(const std::string& output);

// From `dumpsys activity activities`.
std::optional<bool> ParseLocked(const std::string& output);

// From `wm size` and `wm density`: the override, if there is one.
std::optional<Size> ParseSize(const std::string& output);
std::optional<int> ParseDensity(const std::string& output);

// From `pm list packages`.
std::vector<std::string> ParsePackages(const std::string& output);

// From `pm path`: the base and the splits that may hold components or code.
std::vector<std::string> ParseApkPaths(const std::string& output);

// The first number that begins a line, as from `getprop` or `pidof`.
std::optional<int> ParseNumber(const std::string& output);

// The package's own, from `cmd package query-activities --components` or `resolve-activity
// --brief`. Nothing, unless it names one or the first command says that there are none.
std::optional<std::vector<std::string>> ParseActivities(const std::string& output,
                                                        const std::string& package);

// From `am start`, which before Android 15 exits with 0 even when it fails.
std::optional<std::string> ParseStartError(const std::string& output);

}  // namespace troop::android
