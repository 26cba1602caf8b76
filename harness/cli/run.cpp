#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "emulator/error.h"
#include "harness/cli/commands.h"
#include "harness/cli/results.h"
#include "harness/merger.h"
#include "harness/summary_json.h"

namespace troop {
namespace {

constexpr double kDefaultSeconds = 30;
constexpr double kDefaultRate = 20;

ExitStatus Conclude(const Summary& summary, const std::filesystem::path& folder, bool json) {
  LogProblems(summary);
  json ? fmt::print("{}", SummaryJson(summary)) : PrintResults(summary, folder);
  return summary.Status();
}

// Takes what an earlier run did off the options. Returns whether there is anything left to do.
bool Resume(const Summary& past, CampaignOptions& options) {
  if (past.merged) {
    throw BadInput("--resume: that folder holds a report; resume the runs that it was made from");
  }
  if (past.simulated != options.target.simulated) {
    throw BadInput(fmt::format("--resume: that run had {}--sim", past.simulated ? "" : "no "));
  }
  if (past.strategy != options.strategy) {
    throw BadInput(fmt::format("--resume: that run had --strategy {}", past.strategy));
  }
  if (options.seed && *options.seed != past.seed) {
    throw BadInput(fmt::format("--resume: that run had --seed {}", past.seed));
  }
  if (past.shard != options.shard) throw BadInput("--resume: that run was another shard");
  options.seed = past.seed;
  options.acted_before = past.total.actions > 0;
  if (options.seconds) *options.seconds -= past.total.seconds;
  if (options.actions) *options.actions -= past.total.actions;

  const bool whole = past.finished && past.Problems().empty();
  // A run ends a moment early if its last trial could not have begun.
  const bool spent = (options.seconds && *options.seconds < (whole ? 1 : 0.001)) ||
                     (options.actions && *options.actions <= 0);
  return !spent && !(options.sweeps() && whole);
}

// For a run that was killed with nothing left to do. What it lacks shows only once it has ended.
void Close(Summary& summary, const CampaignOptions& options, const RunFolder& folder) {
  std::vector<std::string> problems = summary.Problems();
  summary.finished = true;
  summary.max_lost_percent = options.max_lost_percent;
  for (std::string& problem : summary.EvidentProblems()) {
    if (std::ranges::count(problems, problem) == 0) problems.push_back(std::move(problem));
  }
  summary.stated_problems = std::move(problems);
  WriteAtomically(folder.summary(), SummaryJson(summary));
}

}  // namespace

ExitStatus Run(CampaignOptions options, bool resume) {
  if (options.endless()) options.seconds = kDefaultSeconds;
  // A sweep has a fixed amount of work, so the sooner it ends the better.
  if (!options.rate && !options.sweeps() && !options.serves_api()) options.rate = kDefaultRate;
  if (options.output.empty() && resume) throw BadInput("--resume needs -o, the folder of the run");
  if (options.shard && !options.output.empty()) options.output /= FolderName(*options.shard);

  const RunFolder folder(options.output,
                         resume ? RunFolder::Claim::kNewOrResumed : RunFolder::Claim::kResumable);
  std::optional<StoredRun> past = ReadRun(folder.path());
  if (past && !past->damage.empty()) throw BadInput(past->damage.front());
  const bool done = past && !Resume(past->summary, options);
  if (past) Mend(folder.path(), past->summary.findings, options.disk.for_stills());
  if (done) {
    spdlog::info("{} has done all that was asked", folder.path().string());
    if (!past->summary.finished) Close(past->summary, options, folder);
    return Conclude(past->summary, folder.path(), /*json=*/false);
  }
  const Summary summary = RunCampaign(options, folder, nullptr, std::move(past));
  if (summary.began()) PrintResults(summary, folder.path());
  return summary.Status();
}

ExitStatus Report(const std::vector<std::filesystem::path>& runs,
                  const std::filesystem::path& output, bool json) {
  const Merger merger(runs);
  return Conclude(output.empty() ? merger.summary() : merger.Write(RunFolder(output)), output,
                  json);
}

}  // namespace troop
