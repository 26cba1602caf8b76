#include "harness/cli/campaign_runner.h"

#include <algorithm>
#include <atomic>
#include <random>
#include <set>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "emulator/error.h"
#include "harness/api/server.h"
#include "harness/cli/results.h"
#include "harness/cli/terminal.h"
#include "harness/fleet.h"
#include "harness/heap.h"
#include "harness/metrics/server.h"
#include "harness/step_recorder.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRefresh = 100ms;

std::vector<DeviceInfo> InfoOf(const Devices& devices) {
  std::vector<DeviceInfo> infos;
  for (const auto& device : devices) infos.push_back(device->info());
  return infos;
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

std::int64_t Occurrences(const std::vector<Finding>& findings) {
  std::int64_t count = 0;
  for (const Finding& finding : findings) count += finding.count;
  return count;
}

// Shards and resumes must not repeat each other's choices. A plain run has the seed as it is given.
std::uint64_t SeedFor(const Summary& heading) {
  constexpr std::uint64_t kStride = 0x9e37'79b9'7f4a'7c15;
  const std::uint64_t shard = heading.shard ? heading.shard->index : 0;
  return heading.seed + (shard + std::uint64_t{Shard::kMaxCount} * heading.resumes) * kStride;
}

Summary HeadingFor(const CampaignOptions& options, const DeviceInfo& device,
                   const std::optional<StoredRun>& past) {
  if (past && past->summary.package != device.package) {
    throw BadInput(
        fmt::format("--resume: that run tested {}, not {}", past->summary.package, device.package));
  }
  return {.package = device.package,
          .strategy = options.strategy,
          .seed = options.seed.value_or(std::random_device()()),
          .rate = options.rate.value_or(0),
          .simulated = options.target.simulated,
          .shard = options.shard,
          .resumes = past ? past->summary.resumes + 1 : 0,
          .max_lost_percent = options.max_lost_percent};
}

std::unique_ptr<metrics::Server> ServeMetrics(const CampaignOptions& options) {
  if (!options.metrics) return nullptr;
  auto server = std::make_unique<metrics::Server>(*options.metrics);
  spdlog::info("metrics are at {}", server->url());
  return server;
}

class CampaignRunner : public Onlooker {
 public:
  CampaignRunner(const CampaignOptions& options, const RunFolder& folder,
                 CampaignAudience* audience, std::optional<StoredRun> past)
      : options_(options),
        folder_(folder),
        audience_(audience),
        past_(std::move(past)),
        metrics_(ServeMetrics(options)),
        target_(OpenTarget(options.target, SurveyFor(options))),
        heading_(HeadingFor(options, target_.devices.front()->info(), past_)),
        archive_(folder, InfoOf(target_.devices), past_, options.disk),
        agenda_({options.provider_writes, /*bursts=*/options.burst != 0,
                 options.shard.value_or(Shard()), archive_.Precedents()}),
        load_(options.max_load),
        planner_(MakePlanner()) {
    for (const Finding& each : archive_.findings().List()) {
      casebook_.Recall({each.title, each.reproduction, each.opener});
    }
    if (const Settings& asked = options.rules.settings; asked.step_screenshots || asked.step_xml) {
      StepRecorder::Limits limits{.disk_bytes = options.disk.for_steps()};
      for (int each = 0; each < heading_.resumes; ++each) {
        limits.disk_bytes -= BytesIn(folder.steps(each));
      }
      recorder_.emplace(folder.steps(heading_.resumes), InfoOf(target_.devices), asked, limits);
    }
  }

  Summary Run() {
    spdlog::info("fuzzing {} on {} {}device{} with seed {}", heading_.package,
                 target_.devices.size(), heading_.simulated ? "simulated " : "",
                 target_.devices.size() == 1 ? "" : "s", heading_.seed);
    Summary summary = RunFleet();
    archive_.findings().Close();
    if (recorder_) summary.captures = recorder_->Close();
    summary.finished = true;
    if (past_ && !summary.began() && !FoundMore()) {
      // It fails as a new run would, and leaves the account of the earlier one as it was.
      summary.write_error = archive_.Save(past_->summary);
      return summary;
    }
    AddRest(summary);
    summary.write_error = archive_.Save(summary);
    return summary;
  }

 private:
  Summary RunFleet() {
    std::vector<Onlooker*> onlookers = {this, &archive_.crash_dump()};
    if (recorder_) onlookers.push_back(&*recorder_);
    if (api_ != nullptr) onlookers.push_back(api_);
    if (audience_ != nullptr) {
      audience_->Begin(heading_, InfoOf(target_.devices));
      onlookers.push_back(audience_);
    }
    // Before any finding, so that no folder holds one without saying what run it is.
    if (!past_) archive_.Save(heading_);
    load_.Watch();
    const auto overload = [this] { return load_.Overload(std::chrono::steady_clock::now()); };
    Scheduler scheduler(WorkersFor(target_.devices));
    Fleet fleet(scheduler, std::move(target_.devices),
                {*planner_, archive_.findings(), archive_.coverage(), heading_.rate,
                 VideoFor(options_), onlookers, options_.rules, overload});
    const auto sessions = api_ != nullptr ? api_->Serve(fleet) : std::vector<std::jthread>();
    StatusLine status;
    while (!fleet.Await(kRefresh)) {
      if (Interrupted()) fleet.Interrupt("interrupted");
      if (folder_.reserve().disk_full()) fleet.Interrupt("the disk is full");
      CollectResults();
      Summary summary = Account(fleet);
      AddRest(summary);
      if (summary.devices_ready == 0) heading_.setup_cpu_seconds = summary.cpu_seconds;
      WarnOfNews(summary);
      archive_.SaveNowAndThen(summary);
      if (metrics_) metrics_->Publish(summary);
      audience_ != nullptr ? audience_->Update(summary) : status.Show(summary);
    }
    agenda_.Close();
    CollectResults();
    return Account(fleet);
  }

  bool FoundMore() {
    return Occurrences(archive_.findings().List()) > Occurrences(past_->summary.findings);
  }

  std::unique_ptr<Planner> MakePlanner() {
    const std::vector<DeviceInfo> devices = InfoOf(target_.devices);
    if (options_.sweeps()) {
      return std::make_unique<Sweep>(SweepFor(options_, SeedFor(heading_)), devices, agenda_,
                                     casebook_);
    }
    if (options_.serves_api()) {
      auto server = std::make_unique<api::Server>(options_.api_port, devices,
                                                  CampaignFor(options_, SeedFor(heading_)));
      api_ = server.get();
      return server;
    }
    return std::make_unique<Campaign>(CampaignFor(options_, SeedFor(heading_)), devices, casebook_);
  }

  // Each device tells the same, from the scheduler's threads.
  void SeeSurvey(int /*lane*/, const Surveyed& survey) override {
    if (heard_survey_.exchange(true)) return;
    if (survey.surface != nullptr) {
      activities_total_ = std::ranges::count(survey.surface->components, Component::Kind::kActivity,
                                             &Component::kind);
    } else if (!options_.sweeps()) {
      spdlog::warn("going on without intents: {}", survey.problem);
    }
  }

  void CollectResults() {
    for (const Explanation& each : casebook_.TakeExplanations()) archive_.findings().Explain(each);
    archive_.attempts().Add(agenda_.TakeSettled());
  }

  Summary Account(const Fleet& fleet) const {
    Summary summary = heading_;
    AddWork(fleet, summary);
    if (activities_total_ >= 0) summary.activities_total = activities_total_;
    if (options_.sweeps()) summary.sweep = agenda_.counts();
    // Until it is planned again, a resumed sweep stands where it stood.
    if (past_ && summary.sweep && summary.sweep->components == 0 &&
        summary.sweep->problem.empty()) {
      summary.sweep = past_->summary.sweep;
    }
    summary.unmatched_rules = options_.rules.Unmatched();
    summary.failed_steps = options_.rules.FailedSteps();
    return summary;
  }

  // Adds what does not come from the lanes.
  void AddRest(Summary& summary) const {
    AddUsage(summary);
    summary.load = load_.load();
    archive_.Describe(summary);
    if (past_) AddRun(past_->summary, Timing::kBefore, summary);
  }

  // What the user may want to mend while the other devices go on.
  void WarnOfNews(const Summary& summary) {
    if (summary.frames.dropped > 0 && !std::exchange(warned_of_frames_, true)) {
      spdlog::warn("the host is too busy to encode every frame, so videos will skip some");
    }
    for (const Origin::Failure& step : summary.failed_steps) {
      if (warned_of_steps_.insert(step.place).second)
        spdlog::warn("{}: the step failed: {}", step.place, step.reason);
    }
    if (summary.devices_working == 0 || Interrupted()) return;
    for (const Summary::DeviceWork& device : summary.devices) {
      if (!device.problem.empty() && warned_of_devices_.insert(device.serial).second) {
        spdlog::warn("going on without {}: {}", device.serial, device.problem);
      }
    }
  }

  const CampaignOptions& options_;
  const RunFolder& folder_;
  CampaignAudience* audience_;
  const std::optional<StoredRun> past_;
  std::unique_ptr<metrics::Server> metrics_;  // first, so that a taken port touches no device
  Target target_;
  Summary heading_;
  Archive archive_;
  Casebook casebook_;
  Agenda agenda_;
  LoadGauge load_;
  api::Server* api_ = nullptr;  // the planner, if it is one
  std::unique_ptr<Planner> planner_;
  std::optional<StepRecorder> recorder_;
  std::atomic<bool> heard_survey_ = false;
  std::atomic<std::ptrdiff_t> activities_total_ = -1;
  bool warned_of_frames_ = false;
  std::set<std::string> warned_of_devices_;
  std::set<std::string> warned_of_steps_;
};

}  // namespace

Summary RunCampaign(CampaignOptions options, const RunFolder& folder, CampaignAudience* audience,
                    std::optional<StoredRun> past) {
  CatchInterrupts();
  KeepLargeBlocksOffTheHeap();
  std::optional<CampaignRunner> runner;
  try {
    Check(options);
    Complete(options);
    runner.emplace(options, folder, audience, std::move(past));
  } catch (...) {
    folder.Abandon();
    throw;
  }
  Summary summary = runner->Run();
  if (summary.states > 0 && !summary.saw_widget && !summary.sweep) {
    spdlog::warn(
        "the app showed no widget to act on: it draws its own, or it never finished loading");
  }
  LogProblems(summary);
  if (!summary.began()) folder.Abandon();
  return summary;
}

}  // namespace troop
