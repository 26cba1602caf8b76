#include "coverage/coverage.h"

// GCC 12 cannot see that TBB tells its two kinds of node apart.
#pragma GCC diagnostic ignored "-Warray-bounds"
#include <oneapi/tbb/concurrent_unordered_set.h>

#include "coverage/state.h"

namespace troop {

struct Coverage::Sets {
  // The standard allocator is one whose reuse of memory the sanitizers can follow.
  template <typename T>
  using Set = tbb::concurrent_unordered_set<T, std::hash<T>, std::equal_to<T>, std::allocator<T>>;

  Set<StateId> states;
  Set<std::size_t> activities;  // their hashes
};

Coverage::Coverage() : sets_(std::make_unique<Sets>()) {}

Coverage::~Coverage() = default;

void Coverage::Visit(const Screen& screen) {
  constexpr std::size_t kMaxStates = 1'000'000;
  constexpr std::size_t kMaxActivities = 100'000;
  // A state includes its activity, so only a new state can bring a new one.
  if (states() >= kMaxStates || !sets_->states.insert(StateOf(screen)).second) return;
  if (!screen.activity().empty() && activities() < kMaxActivities) {
    sets_->activities.insert(std::hash<std::string_view>()(screen.activity()));
  }
}

std::size_t Coverage::states() const { return sets_->states.size(); }

std::size_t Coverage::activities() const { return sets_->activities.size(); }

}  // namespace troop
