#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "coverage/coverage.h"
#include "fuzz/planner.h"
#include "harness/chooser.h"
#include "harness/clerk.h"
#include "harness/lookout.h"
#include "harness/onlooker.h"
#include "harness/pacer.h"
#include "harness/scheduler.h"
#include "harness/steward.h"
#include "harness/tally.h"
#include "harness/witness.h"

namespace troop {

// One device's state machine. It runs the trials that a planner hands it:
//
//   idle -> resetting <-> running -> draining -> idle -> ... -> lingering -> finished
//
// While running it goes round: read the screen, ask the strategy, ask the guard, act. At first, and
// after its device was lost or has grown old, connecting takes the place of resetting.
class Lane : public Actor {
 public:
  // What the lanes of a fleet share. All of it outlives them.
  struct Shared {
    Planner& planner;
    Findings& findings;
    Coverage& coverage;
    double rate = 0;  // actions a second on each device; 0 for no limit
    std::optional<Backtrack::Limits> video;
    std::vector<Onlooker*> onlookers;
    const Rules& rules = Rules::None();
    std::function<std::string()> overload;  // says how the host is starved, if it is
  };

  // Number `index` of `count`. `device` must live while the scheduler runs.
  Lane(int index, int count, Device& device, const Shared& shared, std::function<void()> on_finish);

  void Receive(DeviceEvent event, Time now) override;
  Time Advance(Time now) override;

  // Any thread may call these. After Interrupt, wake the lane.
  void Interrupt(const char* why) { interruption_ = why; }
  const Tally& tally() const { return tally_; }
  bool up() const { return steward_.answers(); }
  Health health() const { return steward_.health(); }
  const Witness& witness() const { return witness_; }

 private:
  enum class Phase { kIdle, kConnecting, kResetting, kRunning, kDraining, kLingering, kFinished };

  // Each returns when to come back, or nothing if there is more to do at once.
  std::optional<Time> Step(Time now);
  std::optional<Time> BeginTrial(Time now);
  std::optional<Time> Connect(Time now);
  std::optional<Time> Run(Time now);
  std::optional<Time> Drain(Time now);
  std::optional<Time> Linger(Time now);
  std::optional<Time> Look(Time now);
  std::optional<Time> Decide(Time now);

  Observation Observe(Time now) const;
  Decision Choose(const Observation& seen);
  bool Act(const Decision& decision, const Observation& seen);
  void Send(const Action& action, const Observation& seen, bool budgeted);
  void Settle(const ActionDone& done, Time now);
  void Reset(ResetKind kind, Time now);
  void GiveUpActions(Time now);
  void EndTrial(Verdict::Ending ending, Time now);
  void HandIn(Time now);
  void Finish(Time now);
  void Enter(Phase phase, Time now);

  bool interrupted() const { return interruption_ != nullptr; }
  bool resetting() const { return phase_ == Phase::kConnecting || phase_ == Phase::kResetting; }
  Time deadline() const;  // of the trial
  std::string Overload() const;

  void On(const ActionDone& done, Time now);
  void On(ScreenRead read, Time now);
  void On(ResetDone done, Time now);
  void On(Fault fault, Time now);
  void On(Surveyed surveyed, Time now);
  void On(const Degraded& degraded, Time now);
  void On(const DeviceLost& lost, Time now);

  const int index_;
  Device& device_;
  const Shared shared_;
  const std::function<void()> on_finish_;
  std::atomic<const char*> interruption_ = nullptr;

  Pacer pacer_;
  Steward steward_;
  Lookout lookout_;
  Chooser chooser_;
  Witness witness_;
  Tally tally_;
  Clerk clerk_{tally_};

  Phase phase_ = Phase::kIdle;
  Time phase_began_;
  Time wake_ = kNever;

  Trial trial_;  // has a strategy until its verdict is handed in
  bool faulted_ = false;
  Time trial_began_;

  Ticket last_ticket_ = 0;
  Ticket reset_ticket_ = 0;  // of the reset that is awaited
  Time gestures_end_;

  Time read_at_;  // when to read an outdated screen
  std::optional<Time> nudged_for_;
  int last_looks_ = 0;
};

}  // namespace troop
