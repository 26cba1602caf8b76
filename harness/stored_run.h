#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "coverage/coverage.h"
#include "harness/summary.h"

namespace troop {

// What a run has left on disk, whether it ended, was killed or is still going.
struct StoredRun {
  Summary summary;  // with every finding that is on disk, even one that came after it was saved
  Coverage::Seen coverage;
  std::vector<std::string> damage;  // to files other than the summary, which are then left out
};

// Empty if the run never saved anything. Throws BadInput, if its summary is damaged.
std::optional<StoredRun> ReadRun(const std::filesystem::path& folder);

// Removes what a kill left half written in the findings of the run in `folder`, and makes the
// videos that it cut short. No other program may hold that folder.
void Mend(const std::filesystem::path& folder, const std::vector<Finding>& findings,
          std::int64_t stills_budget = std::numeric_limits<std::int64_t>::max());

// Gives a file's text to `parse`. Throws BadInput with the file's name if that throws.
void ReadStored(const std::filesystem::path& file,
                const std::function<void(const std::string&)>& parse);

// The text of coverage.json.
std::string CoverageJson(const Coverage::Seen& seen);

}  // namespace troop
