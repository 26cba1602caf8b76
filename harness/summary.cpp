#include "harness/summary.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "fuzz/seconds.h"
#include "harness/fleet.h"

namespace troop {
namespace {

double SecondsBetween(Time began, Time ended) {
  return ended > began ? InSeconds(ended - began) : 0;
}

void AddLane(const Lane& lane, const DeviceInfo& device, Summary& summary) {
  const Tally& tally = lane.tally();
  Summary::DeviceWork& work = summary.devices.emplace_back();
  work.serial = device.serial;
  work.health = lane.health();
  work.fresh_actions = tally.fresh;
  work.seconds = SecondsBetween(tally.began, tally.ended);
  for (std::size_t kind = 0; kind < tally.actions.size(); ++kind) {
    const std::int64_t count = tally.actions.at(kind);
    work.actions += count;
    summary.actions_by_kind.at(kind) += count;
  }

  summary.total.actions += work.actions;
  summary.total.fresh_actions += work.fresh_actions;
  summary.saw_widget |= tally.saw_widget;
  summary.unconfirmed_actions += tally.unconfirmed;
  summary.refused_actions += tally.refused;
  summary.nudges += tally.nudges;
  if (tally.began.load() != kNever) {
    ++summary.devices_ready;
    work.up = !tally.finished && lane.up();
    if (work.up) ++summary.devices_working;
  }
  if (const Backtrack* backtrack = lane.witness().backtrack()) {
    const Backtrack::Counts counts = backtrack->counts();
    summary.frames.encoded += counts.encoded;
    summary.frames.dropped += counts.dropped;
  }

  if (!tally.finished) return;
  work.problem = tally.problem;
  summary.bad_input |= tally.bad_input;
  summary.gesture_time += tally.gesture_time;
  summary.wait_time += tally.wait_time;
  for (std::size_t stage = 0; stage < tally.stages.size(); ++stage) {
    summary.stages.at(stage) += tally.stages.at(stage);
  }
}

// What keeps a sweep from being whole; empty if nothing does.
std::string Shortfall(const Agenda::Counts& sweep) {
  if (!sweep.problem.empty()) return "nothing to sweep: " + sweep.problem;
  if (const std::size_t unsent = sweep.of(Outcome::Result::kUnsent); unsent > 0) {
    return fmt::format("the sweep ended with {} of {} attempts unsent", unsent, sweep.planned);
  }
  if (sweep.doubtful > 0) {
    return fmt::format("{} attempts could not be delivered, for reasons such as: {}",
                       sweep.doubtful, sweep.doubt);
  }
  if (sweep.unwatched > 0) {
    return fmt::format("{} attempts were not watched for long enough to rule out a late crash",
                       sweep.unwatched);
  }
  if (const std::size_t left = sweep.bursts_planned - sweep.bursts; left > 0) {
    return fmt::format("the sweep ended with {} of {} activities not yet fuzzed", left,
                       sweep.bursts_planned);
  }
  return "";
}

// Empty unless the devices were out of order for more of their time than is allowed.
std::string TimeLost(const Summary& summary) {
  double seconds = 0;
  for (const Summary::DeviceWork& device : summary.devices) seconds += device.seconds;
  const Health health = summary.health();
  const double lost = std::min(InSeconds(health.lost + health.degraded), seconds);
  if (100 * lost <= summary.max_lost_percent * seconds) return "";
  return fmt::format(
      "devices were lost or degraded for {:.0f}% of their time (--max-lost is {}): {}",
      100 * lost / seconds, summary.max_lost_percent, health.trouble);
}

void Add(const Summary::Work& other, Summary::Work& work) {
  work.actions += other.actions;
  work.fresh_actions += other.fresh_actions;
  work.seconds += other.seconds;
}

// An emulator that troop starts may get another serial each time, and then goes by its place.
void AddEarlierDevices(std::vector<Summary::DeviceWork> earlier,
                       std::vector<Summary::DeviceWork>& devices) {
  constexpr auto kSerial = &Summary::DeviceWork::serial;
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    earlier[index].health.retired = 0;  // a resume ends that, though the time stays lost
    auto same = std::ranges::find(devices, earlier[index].serial, kSerial);
    const bool replaced =
        index < devices.size() && std::ranges::count(earlier, devices[index].serial, kSerial) == 0;
    if (same == devices.end() && replaced) same = devices.begin() + static_cast<int>(index);
    if (same == devices.end()) {
      devices.push_back(earlier[index]);
    } else {
      Add(earlier[index], *same);
      same->health = Health(earlier[index].health) += same->health;
    }
  }
}

void AddRuleUse(const Summary& other, Summary& summary) {
  std::erase_if(summary.unmatched_rules, [&](const std::string& place) {
    return std::ranges::count(other.unmatched_rules, place) == 0;
  });
  for (const Origin::Failure& step : other.failed_steps) {
    const auto same = std::ranges::find(summary.failed_steps, step.place, &Origin::Failure::place);
    if (same == summary.failed_steps.end()) {
      summary.failed_steps.push_back(step);
    } else {
      same->count += step.count;
    }
  }
}

}  // namespace

Health Summary::health() const {
  Health health;
  for (const DeviceWork& device : devices) health += device.health;
  return health;
}

std::vector<std::string> Summary::Problems() const {
  return stated_problems ? *stated_problems : EvidentProblems();
}

std::vector<std::string> Summary::EvidentProblems() const {
  std::map<std::string, std::vector<std::string>> serials_by_problem;
  for (const DeviceWork& device : devices) {
    if (!device.problem.empty()) serials_by_problem[device.problem].push_back(device.serial);
  }
  std::vector<std::string> problems;
  problems.reserve(serials_by_problem.size());
  for (const auto& [problem, serials] : serials_by_problem) {
    problems.push_back(std::ssize(serials) == lanes
                           ? problem
                           : fmt::format("{}: {}", fmt::join(serials, ", "), problem));
  }
  if (problems.empty() && !TimeLost(*this).empty()) problems.push_back(TimeLost(*this));
  if (sweep && finished && !Shortfall(*sweep).empty()) problems.push_back(Shortfall(*sweep));
  // An app may have components and no screen, a shard may have no attempt to make, and a client of
  // the API may only look.
  const bool spare_shard = shard && sweep && sweep->planned == 0 && sweep->components > 0;
  const bool untouched = (total.actions == 0 && !spare_shard) || (states == 0 && !sweep);
  if (finished && problems.empty() && untouched && strategy != "api") {
    problems.emplace_back("no action reached the app");
  }
  if (!write_error.empty()) problems.push_back(write_error);
  return problems;
}

ExitStatus Summary::Status() const {
  if (!std::ranges::all_of(findings, &Finding::suspected)) return ExitStatus::kFindings;
  if (bad_input && total.actions == 0) return ExitStatus::kBadInput;
  return Problems().empty() ? ExitStatus::kClean : ExitStatus::kIncomplete;
}

void AddWork(const Fleet& fleet, Summary& summary) {
  Time began = Time::max();
  Time ended = Time::min();
  for (int index = 0; index < fleet.size(); ++index) {
    AddLane(fleet.lane(index), fleet.device(index), summary);
    began = std::min(began, fleet.lane(index).tally().began.load());
    ended = std::max(ended, fleet.lane(index).tally().ended.load());
  }
  summary.lanes = fleet.size();
  summary.total.seconds = SecondsBetween(began, ended);
  // The others go on, so a retired device goes on losing time.
  for (int index = 0; index < fleet.size(); ++index) {
    Summary::DeviceWork& device = summary.devices[index];
    if (device.health.retired == 0) continue;
    const double missed =
        SecondsBetween(std::max(began, fleet.lane(index).tally().ended.load()), ended);
    device.seconds += missed;
    device.health.lost += Seconds(missed);
  }
}

void AddRun(const Summary& other, Timing timing, Summary& summary) {
  const double seconds = summary.total.seconds + other.total.seconds;
  if (seconds > 0) {
    summary.load.mean =
        std::lerp(summary.load.mean, other.load.mean, other.total.seconds / seconds);
  }
  summary.load.peak = std::max(summary.load.peak, other.load.peak);
  summary.load.starved = CappedSum(summary.load.starved, other.load.starved);
  const double longest = std::max(summary.total.seconds, other.total.seconds);
  Add(other.total, summary.total);
  if (timing == Timing::kBeside) summary.total.seconds = longest;

  if (timing == Timing::kBefore) {
    AddEarlierDevices(other.devices, summary.devices);
  } else {
    summary.devices.insert(summary.devices.end(), other.devices.begin(), other.devices.end());
  }
  summary.devices_ready += other.devices_ready;
  summary.saw_widget |= other.total.actions > 0;  // or that run has warned of it
  std::ranges::transform(summary.actions_by_kind, other.actions_by_kind,
                         summary.actions_by_kind.begin(), std::plus());
  summary.unconfirmed_actions += other.unconfirmed_actions;
  summary.refused_actions += other.refused_actions;
  summary.nudges += other.nudges;
  summary.frames.encoded += other.frames.encoded;
  summary.frames.dropped += other.frames.dropped;
  if (other.captures) {
    const StepRecorder::Counts own = summary.captures.value_or(StepRecorder::Counts());
    summary.captures = {own.written + other.captures->written,
                        own.dropped + other.captures->dropped};
  }
  summary.cpu_seconds += other.cpu_seconds;
  summary.peak_rss_bytes = std::max(summary.peak_rss_bytes, other.peak_rss_bytes);
  if (!summary.activities_total) summary.activities_total = other.activities_total;
  AddRuleUse(other, summary);
}

}  // namespace troop
