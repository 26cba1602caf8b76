#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/target.h"
#include "harness/run_folder.h"
#include "harness/summary.h"

namespace troop {

// The flags that `troop run` and `troop bench` share.
struct CampaignOptions {
  TargetOptions target;
  std::string strategy = "mix";
  std::vector<std::string> only;  // names of the kinds of action to use; empty for all
  double rate = 0;
  std::optional<double> seconds;
  std::optional<std::int64_t> actions;
  std::optional<std::uint64_t> seed;
  bool video = true;
  int backtrack_steps = Backtrack::Limits().steps;
  std::filesystem::path output;
};

// Runs a campaign to its end, or to Ctrl-C, with a status line and a summary that is kept up to
// date in `folder`. If no device ever gets ready, the folder is left empty.
Summary RunCampaign(const CampaignOptions& options, const RunFolder& folder);

}  // namespace troop
