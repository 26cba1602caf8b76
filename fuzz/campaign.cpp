#include "fuzz/campaign.h"

#include <limits>

#include "fuzz/keeper.h"

namespace troop {

Campaign::Campaign(const Options& options, const std::vector<std::string>& packages)
    : habits_(options.habits),
      actions_(options.actions.value_or(std::numeric_limits<std::int64_t>::max())) {
  Random seeds(options.seed);
  for (const std::string& package : packages) {
    lanes_.push_back(
        {.package = package, .seeds = Random(seeds.Seed()), .time_left = options.time});
  }
}

std::variant<Trial, Dismissal> Campaign::Next(int lane, const std::optional<Verdict>& last) {
  constexpr int kMaxBarrenTrials = 4;
  Progress& progress = lanes_.at(lane);
  if (last) {
    if (progress.time_left) *progress.time_left -= last->elapsed;
    const bool out_of_time = progress.time_left && *progress.time_left <= Duration::zero();
    progress.actions += last->actions;
    if (actions_.empty()) return Dismissal{};
    if (out_of_time)
      return Dismissal{progress.actions == 0 ? "no action reached the app in time" : ""};

    progress.barren_trials = last->actions == 0 ? progress.barren_trials + 1 : 0;
    if (progress.barren_trials == kMaxBarrenTrials) {
      return Dismissal{last->ending == Verdict::Ending::kFault
                           ? "the app fails each time that it starts"
                           : "the app never shows a screen that troop can act on"};
    }
  }
  auto monkey = std::make_unique<Monkey>(habits_, progress.seeds.Seed());
  return Trial{.strategy = std::make_unique<Keeper>(progress.package, std::move(monkey)),
               .time = progress.time_left,
               .actions = &actions_};
}

}  // namespace troop
