#include "harness/archive.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "harness/summary_json.h"

namespace troop {
namespace {

constexpr Duration kSaveEvery = std::chrono::seconds(10);

}  // namespace

Archive::Archive(const RunFolder& folder, const std::vector<DeviceInfo>& devices,
                 const std::optional<StoredRun>& past, Budget budget)
    : folder_(folder),
      findings_(folder, past ? past->summary.findings : std::vector<Finding>(),
                budget.for_stills()),
      attempts_(folder.attempts(), devices),
      crash_dump_(folder.crash_dump(), devices, budget.for_crash_dump()) {
  if (past) coverage_.Add(past->coverage);
}

std::map<std::size_t, Agenda::Precedent> Archive::Precedents() {
  return attempts_.Reopen([findings = findings_.List()](const std::string& title) {
    const auto finding = std::ranges::find(findings, title, &Finding::title);
    return finding != findings.end() && !finding->reproduction.empty();
  });
}

void Archive::Describe(Summary& summary) const {
  summary.states = coverage_.states();
  summary.activities_seen = coverage_.activities();
  summary.findings = findings_.List();
}

void Archive::SaveNowAndThen(const Summary& summary) {
  const Time now = std::chrono::steady_clock::now();
  const auto stored = std::ranges::count_if(
      summary.findings, [](const Finding& finding) { return !finding.folder.empty(); });
  if (now < next_save_ && stored == findings_saved_ && !crash_dump_.has_news()) return;
  next_save_ = now + kSaveEvery;
  findings_saved_ = stored;
  if (const std::string error = Save(summary); !error.empty()) spdlog::warn("{}", error);
}

std::string Archive::Save(const Summary& summary) {
  try {
    folder_.reserve().Insist([&] {
      // The summary goes last, so that it never claims what the others lack.
      if (summary.states > states_saved_) {
        WriteAtomically(folder_.coverage(), CoverageJson(coverage_.seen()));
        states_saved_ = summary.states;
      }
      attempts_.Flush();
      crash_dump_.Flush();
      WriteAtomically(folder_.summary(), SummaryJson(summary));
    });
    return "";
  } catch (const std::system_error& error) {
    return error.what();
  }
}

}  // namespace troop
