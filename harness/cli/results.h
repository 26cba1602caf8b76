#pragma once

#include <filesystem>

#include "harness/summary.h"

namespace troop {

// For people, on stdout. `folder` holds the summary, and is empty if that is on no disk.
void PrintResults(const Summary& summary, const std::filesystem::path& folder);

void LogProblems(const Summary& summary);

}  // namespace troop
