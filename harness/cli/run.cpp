#include <fmt/format.h>

#include "harness/cli/commands.h"

namespace troop {
namespace {

constexpr double kDefaultSeconds = 30;

void PrintResults(const Summary& summary, const RunFolder& folder) {
  const Summary::Work& total = summary.total;
  fmt::print("{} actions in {:.1f} s on {} {}device{}: {:.1f}/s, {:.1f}/s fresh\n", total.actions,
             total.seconds, summary.devices.size(), summary.simulated ? "simulated " : "",
             summary.devices.size() == 1 ? "" : "s", total.rate(), total.fresh_rate());
  fmt::print("States: {}   Activities: {}   Findings: {}\n", summary.states,
             summary.activities_seen, summary.findings.size());
  for (const Finding& finding : summary.findings) {
    const std::filesystem::path stored = folder.path() / finding.folder;
    const std::filesystem::path video = stored / kVideoFile;
    fmt::print("\n{:>4}x {}\n      {}\n", finding.count, finding.title,
               finding.folder.empty() ? "(could not be stored)"
                                      : (exists(video) ? video : stored).string());
  }
  if (summary.write_error.empty()) fmt::print("\nSummary: {}\n", folder.summary().string());
}

}  // namespace

ExitStatus Run(CampaignOptions options) {
  if (!options.seconds && !options.actions) options.seconds = kDefaultSeconds;
  const RunFolder folder(options.output);
  const Summary summary = RunCampaign(options, folder);
  if (summary.began()) PrintResults(summary, folder);
  return summary.Status();
}

}  // namespace troop
