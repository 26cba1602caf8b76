#include "harness/cli/results.h"

#include <algorithm>

#include <fmt/format.h>
#include <re2/re2.h>
#include <spdlog/spdlog.h>

#include "fuzz/seconds.h"
#include "harness/run_folder.h"

namespace troop {
namespace {

void PrintSweep(const Agenda::Counts& sweep) {
  using enum Outcome::Result;
  const std::size_t unsent = sweep.of(kUnsent);
  fmt::print("Attempts: {} on {} components: {} delivered, {} refused, {} crashed{}\n",
             sweep.planned, sweep.components, sweep.of(kDelivered), sweep.of(kRefused),
             sweep.of(kCrashed), unsent > 0 ? fmt::format(", {} unsent", unsent) : "");
}

void PrintRules(const Summary& summary) {
  if (!summary.unmatched_rules.empty()) {
    fmt::print("Rules that never matched: {}\n", fmt::join(summary.unmatched_rules, ", "));
  }
  for (const auto& [place, count, reason] : summary.failed_steps) {
    fmt::print("Step {} failed {}x: {}\n", place, count, reason);
  }
}

// A command must keep its line breaks and joiners, but an APK's names must not steer the terminal.
void PrintCommand(std::string_view prefix, std::string command) {
  static const RE2 kControl(R"([^\P{Cc}\n])");
  RE2::GlobalReplace(&command, kControl, " ");
  fmt::print("      {}{}\n", prefix, command);
}

void PrintFinding(const Finding& finding, const std::filesystem::path& folder, bool in_sweep) {
  const std::filesystem::path stored = folder / finding.folder;
  std::string shown =
      finding.folder.empty() ? "(not stored; crash-dump.log has its stack)" : stored.string();
  for (const std::string_view video : {kVideoFile, kReproVideoFile}) {
    if (!finding.folder.empty() && exists(stored / video)) shown = stored / video;
  }
  fmt::print("\n{:>4}x {}\n      {}\n", finding.count, finding.title, shown);
  if (const auto steps = finding.smallest) {
    fmt::print("      in {} step{}: {}\n", *steps, *steps == 1 ? "" : "s",
               (stored / Finding::SmallestFolder(*steps)).string());
  }
  if (finding.suspected()) fmt::print("      only suspected, since {}\n", finding.doubt);
  if (!finding.reproduction.empty()) {
    const bool service =
        std::ranges::count(finding.reproduction, Intent::Verb::kStartService, &Intent::verb) > 0;
    PrintCommand(service ? "with the app open: " : "", finding.Command());
  } else if (finding.opener) {
    PrintCommand("by touch, after: ", AdbCommand(*finding.opener));
  } else if (in_sweep) {
    fmt::print("      no intent was shown to cause it; if it came late, raise --crash-wait\n");
  }
}

void PrintHealth(const Summary& summary) {
  const Health health = summary.health();
  if (health.lost + health.degraded > Duration::zero() || health.retired > 0) {
    fmt::print("Devices: {:.1f} s lost, {:.1f} s degraded, {} recoveries, {} retired\n",
               InSeconds(health.lost), InSeconds(health.degraded), health.recoveries,
               health.retired);
  }
  if (summary.load.starved >= std::chrono::seconds(1)) {
    fmt::print("Host: starved for {:.0f} s, with up to {:.1f} runnable tasks for each core\n",
               InSeconds(summary.load.starved), summary.load.peak);
  }
}

}  // namespace

void PrintResults(const Summary& summary, const std::filesystem::path& folder) {
  const Summary::Work& total = summary.total;
  fmt::print("{} actions in {:.1f} s on {} {}device{}: {:.1f}/s, {:.1f}/s fresh\n", total.actions,
             total.seconds, summary.devices.size(), summary.simulated ? "simulated " : "",
             summary.devices.size() == 1 ? "" : "s", total.rate(), total.fresh_rate());
  if (summary.sweep) PrintSweep(*summary.sweep);
  const auto suspected = std::ranges::count_if(summary.findings, &Finding::suspected);
  fmt::print("States: {}   Activities: {}   Findings: {}{}\n", summary.states,
             summary.activities_seen, std::ssize(summary.findings) - suspected,
             suspected > 0 ? fmt::format("   Suspected: {}", suspected) : "");
  PrintHealth(summary);
  PrintRules(summary);
  for (const Finding& finding : summary.findings)
    PrintFinding(finding, folder, summary.sweep.has_value());
  if (summary.write_error.empty() && !folder.empty()) {
    fmt::print("\nSummary: {}\n", (folder / RunFolder::kSummary).string());
  }
}

void LogProblems(const Summary& summary) {
  for (const std::string& problem : summary.Problems()) spdlog::error("{}", problem);
}

}  // namespace troop
