#include "harness/merger.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/error.h"
#include "emulator/text.h"
#include "harness/summary_json.h"

namespace troop {
namespace {

namespace fs = std::filesystem;

std::optional<Shard> ShardOf(const fs::path& folder) {
  static const RE2 kName(R"(shard-(\d+)-of-(\d+))");
  Shard shard;
  const bool named = RE2::FullMatch(folder.filename().string(), kName, &shard.index, &shard.count);
  if (!named || shard.index >= shard.count || shard.count > Shard::kMaxCount) return std::nullopt;
  return shard;
}

// Each run's folder once, however it was named.
std::vector<fs::path> RunsIn(const std::vector<fs::path>& folders) {
  std::vector<fs::path> runs;
  std::set<fs::path> seen;
  for (const fs::path& folder : folders) {
    if (!is_directory(folder)) throw BadInput(folder.string() + " is not a folder");
    std::map<std::optional<Shard>, fs::path> found;
    for (const fs::path& inner : fs::directory_iterator(folder)) {
      if (ShardOf(inner) && is_directory(inner)) found[ShardOf(inner)] = inner;
    }
    if (exists(folder / RunFolder::kSummary) || ShardOf(canonical(folder))) found[{}] = folder;
    if (found.empty()) throw BadInput(folder.string() + " holds no run and no shard");
    for (const auto& [shard, run] : found) {
      if (seen.insert(canonical(run)).second) runs.push_back(run);
    }
  }
  return runs;
}

// Several campaigns of one size may be merged, so each shard must be there as often as any.
std::vector<std::string> Missing(const std::map<int, std::vector<int>>& times_by_count) {
  constexpr std::size_t kLongestList = 200;
  std::vector<std::string> problems;
  for (const auto& [count, times] : times_by_count) {
    const int wanted = std::max(1, std::ranges::max(times));
    std::vector<int> missing;
    for (int index = 0; index < count; ++index) {
      if (times[index] < wanted) missing.push_back(index);
    }
    if (missing.empty()) continue;
    problems.push_back(
        fmt::format("{} of {} shards missing: {}", missing.size(), count,
                    Abridge(fmt::to_string(fmt::join(missing, ", ")), kLongestList)));
  }
  return problems;
}

void AddSweep(const Agenda::Counts& other, Agenda::Counts& sweep) {
  sweep.components = std::max(sweep.components, other.components);
  sweep.planned += other.planned;
  std::ranges::transform(sweep.results, other.results, sweep.results.begin(), std::plus());
  sweep.unwatched += other.unwatched;
  sweep.doubtful += other.doubtful;
  sweep.bursts += other.bursts;
  sweep.bursts_planned += other.bursts_planned;
}

// Of two runs' folders for one finding, the lesser is kept.
auto Rank(const Finding& finding) {
  return std::tuple(finding.folder.empty(), finding.suspected(), finding.reproduction.empty(),
                    finding.fewest_steps());
}

}  // namespace

std::string FolderName(Shard shard) {
  return fmt::format("shard-{}-of-{}", shard.index, shard.count);
}

Merger::Merger(const std::vector<fs::path>& folders) {
  const std::vector<fs::path> runs = RunsIn(folders);
  std::map<int, std::vector<int>> times_by_count;
  for (const fs::path& folder : runs) {
    std::optional<StoredRun> run;
    try {
      run = ReadRun(folder);
    } catch (const BadInput& error) {
      // One damaged run must not hide what the others found.
      if (runs.size() == 1) throw;
      problems_.emplace_back(error.what());
    }
    const std::optional<Shard> shard = run ? run->summary.shard : ShardOf(canonical(folder));
    if (shard) {
      times_by_count[shard->count].resize(shard->count);
      times_by_count[shard->count][shard->index] += run ? 1 : 0;
    }
    if (run) Add(folder, runs.size() == 1 ? "" : Printable(folder.string()), *std::move(run));
  }
  summary_.stated_problems = Missing(times_by_count);
  std::ranges::copy(problems_, std::back_inserter(*summary_.stated_problems));
  summary_.states = std::max(summary_.states, coverage_.states());
  summary_.activities_seen = std::max(summary_.activities_seen, coverage_.activities());
  summary_.finished = summary_.merged = true;
}

void Merger::Add(const fs::path& folder, const std::string& name, StoredRun run) {
  Summary& other = run.summary;
  if (folders_.empty()) {
    summary_ = {.package = other.package,
                .strategy = other.strategy,
                .seed = other.seed,
                .rate = other.rate,
                .unmatched_rules = other.unmatched_rules};
  } else if (other.package != summary_.package) {
    throw BadInput(fmt::format("{} tested {}, but {} tested {}", folders_.front().string(),
                               summary_.package, folder.string(), other.package));
  }
  folders_.push_back(folder);

  const std::string prefix = name.empty() ? "" : name + ": ";
  if (!other.finished) problems_.push_back(prefix + "the run was killed, or is still going");
  for (const std::string& problem : other.Problems()) problems_.push_back(prefix + problem);
  problems_.insert(problems_.end(), run.damage.begin(), run.damage.end());
  for (Summary::DeviceWork& device : other.devices) {
    if (other.shard) device.serial.insert(0, FolderName(*other.shard) + '/');
  }
  AddRun(other, Timing::kBeside, summary_);
  if (other.strategy != summary_.strategy) summary_.strategy = "several";
  summary_.simulated |= other.simulated;
  summary_.resumes += other.resumes;
  if (other.sweep)
    AddSweep(*other.sweep, summary_.sweep ? *summary_.sweep : summary_.sweep.emplace());

  coverage_.Add(run.coverage);
  summary_.states = std::max(summary_.states, other.states);
  summary_.activities_seen = std::max(summary_.activities_seen, other.activities_seen);
  for (Finding& finding : other.findings) {
    if (!finding.folder.empty()) finding.folder = folder / finding.folder;
    Add(std::move(finding));
  }
}

void Merger::Add(Finding finding) {
  const auto same = std::ranges::find(summary_.findings, finding.title, &Finding::title);
  if (same == summary_.findings.end()) return summary_.findings.push_back(std::move(finding));
  if (Rank(finding) < Rank(*same)) std::swap(finding, *same);
  same->count += finding.count;
  if (!finding.suspected()) same->doubt.clear();
}

Summary Merger::Write(const RunFolder& folder) const {
  Summary written = summary_;
  for (Finding& finding : written.findings) {
    if (finding.folder.empty()) continue;
    const fs::path source =
        std::exchange(finding.folder, RunFolder::kFindings / finding.folder.filename());
    copy(source, folder.path() / finding.folder,
         fs::copy_options::recursive | fs::copy_options::skip_symlinks);
    AmendFinding(folder.path() / finding.folder, finding);
  }
  Mend(folder.path(), written.findings);
  for (const fs::path& run : folders_) {
    if (exists(run / RunFolder::kCrashDump)) {
      AppendWhole(folder.crash_dump(), ReadFile(run / RunFolder::kCrashDump));
    }
    if (!exists(run / RunFolder::kAttempts)) continue;
    // Whole lines only, under one header.
    std::string lines = ReadFile(run / RunFolder::kAttempts);
    lines.erase(lines.rfind('\n') + 1);
    if (exists(folder.attempts())) lines.erase(0, lines.find('\n') + 1);
    AppendWhole(folder.attempts(), lines);
  }
  WriteAtomically(folder.coverage(), CoverageJson(coverage_.seen()));
  WriteAtomically(folder.summary(), SummaryJson(written));
  return written;
}

}  // namespace troop
