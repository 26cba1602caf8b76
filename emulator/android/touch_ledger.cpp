#include "emulator/android/touch_ledger.h"

#include <algorithm>
#include <utility>

namespace troop::android {

void TouchLedger::Add(Ticket ticket, int releases) {
  pending_.push_back({ticket, static_cast<std::uint32_t>(releases)});
}

TouchLedger::Barrier TouchLedger::TakeBarrier() {
  // Overdue releases are waited for once more. Were they to come unnoticed, every later barrier
  // would open one gesture early.
  std::uint32_t releases = explained_ + std::exchange(overdue_, 0);
  for (const Gesture& gesture : pending_) releases += gesture.releases;
  return {releases, decided_ + pending_.size()};
}

std::vector<ActionDone> TouchLedger::Settle(Barrier barrier, std::optional<std::uint32_t> count) {
  // Answers can overtake each other, so a count may be an old one.
  seen_ = std::max(seen_, count.value_or(0));
  std::vector<ActionDone> verdicts;
  for (; !pending_.empty(); pending_.pop_front(), ++decided_) {
    const Gesture& gesture = pending_.front();
    const bool counted = seen_ - explained_ >= gesture.releases;
    if (!counted && decided_ >= barrier.gestures) break;
    (counted ? explained_ : overdue_) += gesture.releases;
    verdicts.push_back({gesture.ticket, counted || !count});
  }
  if (pending_.empty()) explained_ = seen_;  // the rest came late, or from a person
  return verdicts;
}

std::vector<ActionDone> TouchLedger::Abandon() {
  std::vector<ActionDone> verdicts;
  verdicts.reserve(pending_.size());
  for (const Gesture& gesture : pending_) verdicts.push_back({gesture.ticket, false});
  *this = {};
  return verdicts;
}

}  // namespace troop::android
