#include "harness/stored_run.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "emulator/error.h"
#include "emulator/text.h"
#include "harness/json.h"
#include "harness/run_folder.h"
#include "harness/summary_json.h"

namespace troop {
namespace {

namespace fs = std::filesystem;

// A summary and a finding's own description are saved at different times, so either may be newer.
void Add(Finding stored, std::vector<Finding>& findings) {
  const auto listed = std::ranges::find(findings, stored.title, &Finding::title);
  if (listed == findings.end()) return findings.push_back(std::move(stored));
  stored.count = std::max(stored.count, listed->count);
  if (!listed->suspected()) stored.doubt.clear();
  *listed = std::move(stored);
}

std::vector<std::uint64_t> HashesFrom(const Json& list) {
  if (!std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_number_unsigned))) {
    throw std::invalid_argument("a hash is not a whole number");
  }
  return list.get<std::vector<std::uint64_t>>();
}

// Drafts, and every smaller example but the one named.
void RemoveLeftovers(const fs::path& parent, const std::string& smallest) {
  for (const fs::path& path : fs::directory_iterator(parent)) {
    const std::string name = path.filename();
    const bool draft = name.starts_with('.') && is_directory(path);
    if (draft || (name.starts_with("smallest-") && name != smallest)) remove_all(path);
  }
}

}  // namespace

std::optional<StoredRun> ReadRun(const fs::path& folder) {
  if (!exists(folder / RunFolder::kSummary)) return std::nullopt;
  StoredRun run;
  ReadStored(folder / RunFolder::kSummary,
             [&](const auto& text) { run.summary = ParseSummary(text); });
  const auto read_part = [&](const fs::path& file, const auto& parse) {
    try {
      if (exists(file)) ReadStored(file, parse);
    } catch (const BadInput& error) {
      run.damage.emplace_back(error.what());
    }
  };

  std::error_code none;
  const fs::directory_iterator entries(folder / RunFolder::kFindings, none);
  for (const fs::path& path : std::set<fs::path>(begin(entries), end(entries))) {
    if (path.filename().string().starts_with('.')) continue;  // a draft
    read_part(path / kDescriptionFile, [&](const std::string& text) {
      Finding finding = ParseFinding(text);
      finding.folder = RunFolder::kFindings / path.filename();
      Add(std::move(finding), run.summary.findings);
    });
  }
  read_part(folder / RunFolder::kCoverage, [&](const std::string& text) {
    const Json json = ParseStored(text);
    run.coverage.states = HashesFrom(json.at("states"));
    run.coverage.activities = HashesFrom(json.at("activities"));
  });
  return run;
}

void Mend(const fs::path& folder, const std::vector<Finding>& findings,
          std::int64_t stills_budget) {
  RemoveLeftovers(folder / RunFolder::kFindings, "");
  const bool stills = BytesIn(folder / RunFolder::kFindings) < stills_budget;
  for (const Finding& finding : findings) {
    if (finding.folder.empty()) continue;
    const std::string smallest = Finding::SmallestFolder(finding.smallest.value_or(0));
    RemoveLeftovers(folder / finding.folder, smallest);
    Develop(folder / finding.folder, stills);
    Develop(folder / finding.folder / smallest, stills);
  }
}

void ReadStored(const fs::path& file, const std::function<void(const std::string&)>& parse) {
  const std::string text = ReadFile(file);
  try {
    parse(text);
  } catch (const std::exception& error) {
    throw BadInput(fmt::format("{} cannot be read: {}", file.string(), Printable(error.what())));
  }
}

std::string CoverageJson(const Coverage::Seen& seen) {
  return Line({{"format", kFormat}, {"states", seen.states}, {"activities", seen.activities}});
}

}  // namespace troop
