#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/agenda.h"
#include "fuzz/rules/rules.h"
#include "harness/finding.h"
#include "harness/health.h"
#include "harness/load_gauge.h"
#include "harness/step_recorder.h"
#include "harness/tally.h"

namespace troop {

class Fleet;

enum class ExitStatus { kClean = 0, kFindings = 1, kBadInput = 2, kIncomplete = 3 };

// A run's account, so far or in the end.
struct Summary {
  static constexpr double kUsualMaxLostPercent = 5;

  struct Work {
    std::int64_t actions = 0;  // confirmed
    std::int64_t fresh_actions = 0;
    double seconds = 0;  // from when the device, or the first device, was ready

    double rate() const { return seconds > 0 ? actions / seconds : 0; }
    double fresh_rate() const { return seconds > 0 ? fresh_actions / seconds : 0; }
    double fresh_share() const { return actions > 0 ? 1.0 * fresh_actions / actions : 0; }
  };

  struct DeviceWork : Work {
    std::string serial;
    Health health;
    std::string problem;
    bool up = false;  // is ready, answers and has not finished
  };

  // What was asked for.
  std::string package;
  std::string strategy;
  std::uint64_t seed = 0;
  double rate = 0;
  bool simulated = false;
  std::optional<std::size_t> activities_total;
  std::optional<Shard> shard;
  int resumes = 0;
  bool merged = false;                             // a report on runs, and no run itself
  double max_lost_percent = kUsualMaxLostPercent;  // of the devices' time, with what was degraded

  // What the lanes did.
  Work total;
  std::vector<DeviceWork> devices;
  int lanes = 0;            // the first of them; the others are from before a resume
  int devices_ready = 0;    // were ever
  int devices_working = 0;  // are ready and have not finished
  std::array<std::int64_t, kActionNames.size()> actions_by_kind{};
  std::int64_t unconfirmed_actions = 0;
  std::int64_t refused_actions = 0;
  std::int64_t nudges = 0;
  Backtrack::Counts frames;
  bool saw_widget = false;
  bool bad_input = false;

  // Of the lanes that have finished.
  std::array<Histogram, kStageNames.size()> stages;
  Duration gesture_time{0};
  Duration wait_time{0};

  std::size_t states = 0;
  std::size_t activities_seen = 0;
  std::optional<Agenda::Counts> sweep;
  std::optional<StepRecorder::Counts> captures;  // in the end
  std::vector<std::string> unmatched_rules;
  std::vector<Origin::Failure> failed_steps;
  std::vector<Finding> findings;
  double cpu_seconds = 0;        // troop's own, set-up included
  double setup_cpu_seconds = 0;  // until the first device was ready
  std::int64_t peak_rss_bytes = 0;
  Load load;
  bool finished = false;
  std::string write_error;  // why this summary is not on disk

  // For one that was read or merged, they take the place of those that are evident.
  std::optional<std::vector<std::string>> stated_problems;

  Health health() const;  // of all devices

  // Why the work that was asked for was not all done, each with the devices that it befell.
  std::vector<std::string> Problems() const;
  std::vector<std::string> EvidentProblems() const;  // from the counts, whatever is stated
  ExitStatus Status() const;  // a finding that is only suspected does not count

  bool began() const { return devices_ready > 0 || !findings.empty(); }
};

// Fills in what the lanes did, in a summary that does not have it yet.
void AddWork(const Fleet& fleet, Summary& summary);

// Adds the counts of a run that came before it, or went on beside it. Findings, coverage and a
// sweep's counts are left as they are.
enum class Timing { kBefore, kBeside };
void AddRun(const Summary& other, Timing timing, Summary& summary);

}  // namespace troop
