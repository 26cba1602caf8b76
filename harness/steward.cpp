#include "harness/steward.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "emulator/silence.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestBackOff = 60s;
constexpr Duration kProofOfHealth = 30s;
constexpr Duration kBeforeRecycling = 1s;  // the last action's crash may be on its way
constexpr Duration kShortestMiss = 800ms;  // an action that is given up sooner was not waited for
constexpr Duration kStarvedGrace = 3s;     // so much of a silence may be a starved host's doing
constexpr int kMaxFailuresAtFirst = 3;

}  // namespace

ResetKind Steward::BeginConnecting(ResetKind wanted, Time now) {
  retry_at_ = kNever;
  degraded_at_.reset();
  Ask(now);
  return was_ever_up_ || failures_ > 0 ? ResetKind::kRenew : wanted;
}

void Steward::Recycle(Time now) {
  lost_at_ = kNever;
  GoDown(State::kRecycling, now + kBeforeRecycling);
  const std::scoped_lock lock(mutex_);
  ++health_.recycles;
}

void Steward::Ask(Time now) {
  if (!asked_at_) asked_at_ = now;
}

void Steward::HearReset(Time now) {
  Hear();
  Account(now);
  silent_ = false;
  lost_at_ = kNever;
  miss_.reset();
  if (up()) return;
  if (state_ == State::kLost) {
    spdlog::info("{} is back", device_.serial);
    const std::scoped_lock lock(mutex_);
    ++health_.recoveries;
  }
  if (device_.lifetime) {
    const double share = was_ever_up_ ? 1 : 1 - phase_ / 2;
    recycle_at_ = now + std::chrono::round<Duration>(*device_.lifetime * share);
  }
  state_ = State::kUp;
  was_ever_up_ = true;
  up_at_ = now;
}

void Steward::HearAction(Time now) {
  Hear();
  ever_acted_ = true;
  if (up() && now - up_at_ >= kProofOfHealth) failures_ = 0;
}

void Steward::MissAction(ActionKind kind, Time due, Time now) {
  if (!miss_ && now - due >= kShortestMiss) miss_ = {kind, due};
}

void Steward::JudgeMisses(bool app_is_well, Time now) {
  const std::optional<Miss> miss = std::exchange(miss_, std::nullopt);
  if (!miss || !app_is_well) return;
  Account(now);
  CountLoss(miss->due, now);
  NoteTrouble(
      fmt::format("input was sent but never arrived, such as a {} action", Name(miss->kind)));
}

void Steward::Degrade(const std::string& reason, bool host_is_starved, Time now) {
  Account(now);
  if (!reason.empty()) NoteTrouble(reason);
  const bool silent = reason == kSilence;
  if (up() && silent_.exchange(silent) != silent) {
    const Duration grace = host_is_starved ? kStarvedGrace : 0s;
    lost_at_ = silent ? asked_at_.value_or(now) + grace : kNever;
  }
  if (reason.empty()) degraded_at_.reset();
  if (!reason.empty() && !silent && !degraded_at_) degraded_at_ = now;
}

std::optional<std::string> Steward::Lose(const DeviceLost& lost, Time now) {
  if (was_ever_up_) lost_at_ = std::min(lost_at_, asked_at_.value_or(now));
  Account(now);
  NoteTrouble(lost.reason);

  const int allowed = AllowedFailures(lost);
  const Duration back_off = std::min<Duration>(1s * (1 << failures_), kLongestBackOff);
  GoDown(was_ever_up_ ? State::kLost : State::kStarting, now + back_off);
  if (++failures_ < allowed) {
    spdlog::warn("{}: {}{}", device_.serial, lost.reason,
                 retry_at_ < duty_end_ ? fmt::format("; trying again in {} s", back_off / 1s) : "");
    return std::nullopt;
  }
  const std::scoped_lock lock(mutex_);
  ++health_.retired;
  return allowed == 1 ? lost.reason
                      : fmt::format("retired after {} failures: {}", failures_, lost.reason);
}

void Steward::Account(Time now) {
  const Time from = std::exchange(accounted_, now);
  if (up() && degraded_at_) {
    const std::scoped_lock lock(mutex_);
    health_.degraded += OnDuty(from, now);
  }
  CountLoss(lost_at_, now);
}

// A loss shows only some time after it began, and that time may have been counted as degraded.
void Steward::CountLoss(Time from, Time now) {
  from = std::max(from, lost_until_);
  if (from >= now) return;
  lost_until_ = now;
  const std::scoped_lock lock(mutex_);
  health_.lost += OnDuty(from, now);
  if (up() && degraded_at_) health_.degraded -= OnDuty(std::max(from, *degraded_at_), now);
}

void Steward::NoteTrouble(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  health_.trouble = reason;
}

Health Steward::health() const {
  const std::scoped_lock lock(mutex_);
  return health_;
}

// A device that has never worked most likely has a wrong flag, which the user should hear at once.
int Steward::AllowedFailures(const DeviceLost& lost) const {
  if (!device_.renewable) return 1;
  if (ever_acted_) return kMaxFailures;
  if (lost.bad_input) return 1;
  return was_ever_up_ || device_.booted_by_troop ? kMaxFailuresAtFirst : 1;
}

Duration Steward::OnDuty(Time from, Time to) const {
  return std::min(to, duty_end_) - std::min(from, duty_end_);
}

void Steward::GoDown(State state, Time retry_at) {
  state_ = state;
  retry_at_ = retry_at;
  recycle_at_ = kNever;
}

}  // namespace troop
