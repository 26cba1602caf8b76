#include "harness/cli/campaign_runner.h"

#include <algorithm>
#include <random>
#include <set>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "fuzz/campaign.h"
#include "harness/cli/terminal.h"
#include "harness/fleet.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRefresh = 100ms;
constexpr Duration kSaveEvery = 10s;

Campaign::Options Plan(const CampaignOptions& options, std::uint64_t seed) {
  Campaign::Options plan{
      .habits = options.strategy == "mix" ? Monkey::Habits::Mix() : Monkey::Habits::Blind(),
      .seed = seed,
      .actions = options.actions};
  if (options.seconds) {
    plan.time = std::chrono::round<Duration>(std::chrono::duration<double>(*options.seconds));
  }
  for (std::size_t kind = 0; kind < kActionNames.size() && !options.only.empty(); ++kind) {
    if (std::ranges::count(options.only, kActionNames.at(kind)) == 0)
      plan.habits.weights.at(kind) = 0;
  }
  return plan;
}

std::optional<Backtrack::Limits> VideoLimits(const CampaignOptions& options) {
  if (!options.video) return std::nullopt;
  const Backtrack::Limits usual;
  return Backtrack::Limits{
      .steps = options.backtrack_steps,
      .bytes = usual.bytes / usual.steps * std::max(options.backtrack_steps, usual.steps)};
}

std::vector<std::string> Packages(const Devices& devices) {
  std::vector<std::string> packages;
  for (const auto& device : devices) packages.push_back(device->info().package);
  return packages;
}

// A lane needs some 50 microseconds an action, so one worker carries hundreds.
int WorkersFor(const Devices& devices) {
  const int spare_cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()) / 2);
  return std::min(spare_cores, static_cast<int>(devices.size() + 63) / 64);
}

void AddUsage(Summary& summary) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
  summary.cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
  summary.peak_rss_bytes = usage.ru_maxrss * 1024;
}

class CampaignRunner {
 public:
  CampaignRunner(const CampaignOptions& options, const RunFolder& folder)
      : options_(options),
        folder_(folder),
        target_(OpenTarget(options.target)),
        heading_{.package = target_.devices.front()->info().package,
                 .strategy = options.strategy,
                 .seed = options.seed.value_or(std::random_device()()),
                 .rate = options.rate,
                 .simulated = options.target.simulated,
                 .activities_total = target_.activities_total},
        findings_(folder) {}

  Summary Run() {
    spdlog::info("fuzzing {} on {} {}device{} with seed {}", heading_.package,
                 target_.devices.size(), heading_.simulated ? "simulated " : "",
                 target_.devices.size() == 1 ? "" : "s", heading_.seed);
    Summary summary = RunFleet();
    findings_.Close();
    summary.findings = findings_.List();
    summary.finished = true;
    AddUsage(summary);
    summary.write_error = Save(summary);
    return summary;
  }

 private:
  Summary RunFleet() {
    Campaign campaign(Plan(options_, heading_.seed), Packages(target_.devices));
    Scheduler scheduler(WorkersFor(target_.devices));
    Fleet fleet(scheduler, std::move(target_.devices),
                {campaign, findings_, coverage_, options_.rate, VideoLimits(options_)});
    StatusLine status;
    while (!fleet.Await(kRefresh)) {
      if (Interrupted()) fleet.Interrupt();
      const Summary summary = Account(fleet);
      if (summary.devices_ready == 0) heading_.setup_cpu_seconds = summary.cpu_seconds;
      WarnOfNews(summary);
      SaveNowAndThen(summary);
      status.Show(summary);
    }
    return Account(fleet);
  }

  Summary Account(const Fleet& fleet) const {
    Summary summary = heading_;
    AddWork(fleet, summary);
    AddUsage(summary);
    summary.states = coverage_.states();
    summary.activities_seen = coverage_.activities();
    summary.findings = findings_.List();
    return summary;
  }

  // What the user may want to mend while the other devices go on.
  void WarnOfNews(const Summary& summary) {
    if (summary.frames.dropped > 0 && !std::exchange(warned_of_frames_, true)) {
      spdlog::warn("the host is too busy to encode every frame, so videos will skip some");
    }
    if (summary.devices_working == 0 || Interrupted()) return;
    for (const Summary::DeviceWork& device : summary.devices) {
      if (!device.problem.empty() && warned_of_devices_.insert(device.serial).second) {
        spdlog::warn("going on without {}: {}", device.serial, device.problem);
      }
    }
  }

  // So that a run which is killed still leaves a true account.
  void SaveNowAndThen(const Summary& summary) {
    const Time now = std::chrono::steady_clock::now();
    const auto stored = std::ranges::count_if(
        summary.findings, [](const Finding& finding) { return !finding.folder.empty(); });
    if (now < next_save_ && stored == findings_saved_) return;
    next_save_ = now + kSaveEvery;
    findings_saved_ = stored;
    // The disk may have room again by the end.
    if (const std::string error = Save(summary); !error.empty()) spdlog::warn("{}", error);
  }

  // Returns the error, if any: the findings still decide the exit status.
  std::string Save(const Summary& summary) const {
    try {
      WriteAtomically(folder_.summary(), SummaryJson(summary));
      return "";
    } catch (const std::system_error& error) {
      return error.what();
    }
  }

  const CampaignOptions& options_;
  const RunFolder& folder_;
  Target target_;
  Summary heading_;
  Coverage coverage_;
  Findings findings_;
  bool warned_of_frames_ = false;
  std::set<std::string> warned_of_devices_;
  Time next_save_;
  std::ptrdiff_t findings_saved_ = 0;
};

}  // namespace

Summary RunCampaign(const CampaignOptions& options, const RunFolder& folder) {
  CatchInterrupts();
  std::optional<CampaignRunner> runner;
  try {
    runner.emplace(options, folder);
  } catch (...) {
    folder.Abandon();
    throw;
  }
  Summary summary = runner->Run();
  if (summary.states > 0 && !summary.saw_widget) {
    spdlog::warn(
        "the app showed no widget to act on: it draws its own, or it never finished loading");
  }
  for (const std::string& problem : summary.Problems()) spdlog::error("{}", problem);
  if (!summary.began()) folder.Abandon();
  return summary;
}

}  // namespace troop
