#pragma once

#include <functional>
#include <map>

#include "harness/scheduler.h"

namespace troop::testing {

// A device on the scheduler's own clock. It shows one screen of buttons, and misbehaves on cue.
class FakeDevice : public Device, public Actor {
 public:
  // What it has received. Read it once the scheduler has stopped.
  struct Record {
    std::vector<Action> actions;
    std::vector<Time> times;
    std::vector<ResetKind> resets;
    int fresh = 0;  // actions that came after a whole read since the one before
  };

  struct Script {
    Duration read_time = std::chrono::milliseconds(10);
    Duration reset_time = std::chrono::milliseconds(300);
    ResetKind strongest_reset = ResetKind::kClearData;
    std::string screen;  // empty for the buttons
    // Each is given the count of actions so far, or of resets.
    std::function<bool(int)> drops = [](int) { return false; };
    std::function<void(int, FakeDevice&)> after_action = [](int, FakeDevice&) {};
    std::function<void(int, FakeDevice&)> after_reset = [](int, FakeDevice&) {};

    // It can be renewed if it has this, which is given the count of renewals and says which work.
    std::function<bool(int)> renews;
    bool booted_by_troop = false;
    std::optional<std::chrono::milliseconds> lifetime;

    // With a surface it runs errands. `receive` returns the refusal, if there is one;
    // "mishap" is a doubtful one. The app "missing" cannot be switched to.
    std::shared_ptr<const Surface> surface;
    std::vector<std::string> other_packages;
    std::function<std::string(const Intent&, FakeDevice&)> receive = [](auto&, auto&) {
      return "";
    };
  };

  FakeDevice(Scheduler& scheduler, std::string serial, Script script, Record& record);

  void Emit(DeviceEvent event) { listener().on_event(std::move(event)); }
  void EmitAfter(Duration delay, const DeviceEvent& event);
  void CrashAfter(Duration delay, Fault fault);  // unless the app ends first
  void Open(const std::string& activity);
  void Show(std::string screen, bool settled = true);
  void ShowAfter(Duration delay, const std::string& screen);
  const Action& last_action() const { return record_.actions.back(); }
  void Die();  // it answers nothing more until it is renewed
  void Freeze(Duration time) { frozen_until_ = now_ + time; }

  const std::string& activity() const { return activity_; }
  Time now() const { return now_; }
  const std::vector<Intent>& received() const { return received_; }  // since the app last started

  const DeviceInfo& info() const override { return info_; }
  void Perform(Ticket ticket, const Action& action) override;
  void Read(Ticket ticket) override;
  void Reset(Ticket ticket, ResetKind kind) override;

  void Receive(DeviceEvent /*event*/, Time /*now*/) override {}
  Time Advance(Time now) override;

 private:
  void RunErrand(Ticket ticket, const Action& action);
  void Call(std::function<void()> call);

  Scheduler& scheduler_;
  int address_;
  DeviceInfo info_;
  Script script_;
  Record& record_;

  Time now_;
  Time busy_until_;
  Time frozen_until_;
  std::string activity_;
  std::vector<Intent> received_;
  int life_ = 0;  // counts the ends of the app's process
  int renewals_ = 0;
  bool dead_ = false;
  bool shown_ = false;
  bool settled_ = true;
  int performed_ = 0;
  int performed_at_last_read_ = -1;
  std::vector<std::function<void()>> calls_;
  std::vector<ActionDone> unanswered_;
  std::multimap<Time, std::function<void()>> agenda_;
};

}  // namespace troop::testing
