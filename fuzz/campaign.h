#pragma once

#include <string>
#include <vector>

#include "fuzz/monkey.h"
#include "fuzz/planner.h"

namespace troop {

// Fuzzes on every lane, starting the app again after each fault, until time or actions run out.
class Campaign : public Planner {
 public:
  struct Options {
    Monkey::Habits habits = Monkey::Habits::Mix();
    std::uint64_t seed = 0;
    std::optional<Duration> time;         // for each lane
    std::optional<std::int64_t> actions;  // for all together
  };

  // One package for each lane.
  Campaign(const Options& options, const std::vector<std::string>& packages);

  std::variant<Trial, Dismissal> Next(int lane, const std::optional<Verdict>& last) override;

 private:
  struct Progress {
    std::string package;
    Random seeds;
    std::optional<Duration> time_left;
    std::int64_t actions = 0;
    int barren_trials = 0;  // in a row, without one action
  };

  Monkey::Habits habits_;
  ActionPool actions_;
  std::vector<Progress> lanes_;
};

}  // namespace troop
