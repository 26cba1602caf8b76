#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "harness/health.h"
#include "harness/scheduler.h"

namespace troop {

// Looks after one lane's device: says when to connect, renew or retire it, and counts the time that
// it was lost or degraded.
class Steward {
 public:
  // Failures in a row, with no half minute of work between.
  static constexpr int kMaxFailures = 8;

  // `phase`, from 0 to 1, keeps a fleet from being recycled all at once.
  Steward(DeviceInfo device, double phase) : device_(std::move(device)), phase_(phase) {}

  // Any thread may call these two. A silent device is still up, since it may go on as it was.
  bool up() const { return state_ == State::kUp; }
  bool answers() const { return up() && !silent_; }
  bool was_ever_up() const { return was_ever_up_; }

  // While it is not up: when to try to connect, or kNever during a try.
  Time retry_at() const { return retry_at_; }
  ResetKind BeginConnecting(ResetKind wanted, Time now);

  Time recycle_at() const { return recycle_at_; }
  void Recycle(Time now);

  // Lost time runs from the first call that went unanswered.
  void Ask(Time now);
  void Hear() { asked_at_.reset(); }
  void HearReset(Time now);
  void HearAction(Time now);

  // An action that should have arrived at `due` has been given up. The wait for it is lost only if
  // the next read shows that the app is well, since a frozen or dying one takes no input either.
  void MissAction(ActionKind kind, Time due, Time now);
  void JudgeMisses(bool app_is_well, Time now);

  void Degrade(const std::string& reason, bool host_is_starved, Time now);

  // Returns why the device is retired, or nothing if it will be tried again.
  std::optional<std::string> Lose(const DeviceLost& lost, Time now);

  // Time after that is not lost, whatever becomes of the device.
  void EndDutyAt(Time end) { duty_end_ = end; }

  // Brings the health up to `now`.
  void Account(Time now);
  Health health() const;  // any thread may call

 private:
  enum class State { kStarting, kUp, kRecycling, kLost };

  struct Miss {
    ActionKind kind;
    Time due;
  };

  void CountLoss(Time from, Time now);
  void NoteTrouble(const std::string& reason);
  int AllowedFailures(const DeviceLost& lost) const;
  Duration OnDuty(Time from, Time to) const;
  void GoDown(State state, Time retry_at);

  const DeviceInfo device_;
  const double phase_;
  std::atomic<State> state_ = State::kStarting;
  std::atomic<bool> silent_ = false;
  bool was_ever_up_ = false;
  bool ever_acted_ = false;
  int failures_ = 0;
  Time retry_at_ = Time::min();
  Time recycle_at_ = kNever;
  Time duty_end_ = kNever;
  Time up_at_;
  Time accounted_;
  std::optional<Time> asked_at_;
  std::optional<Time> degraded_at_;
  Time lost_at_ = kNever;          // while it is lost or silent
  Time lost_until_ = Time::min();  // so that no time is lost twice
  std::optional<Miss> miss_;       // the first since the last read

  mutable std::mutex mutex_;
  Health health_;
};

}  // namespace troop
