#include "tests/harness/fake_device.h"

#include <utility>

#include "tests/testing/screens.h"

namespace troop::testing {
namespace {

constexpr std::chrono::milliseconds kErrandTime{40};

std::string Buttons(const std::string& activity = "Main", std::string_view package = kApp) {
  std::string buttons =
      Node("resource-id='pin' editable='true' password='true'", {0, 50, 400, 100});
  for (int top = 100; top < 800; top += 50) {
    buttons += Button("button" + std::to_string(top), {0, top, 400, top + 50});
  }
  return Hierarchy(WindowOf(package, kDisplay, buttons), "activity='" + activity + "'");
}

}  // namespace

FakeDevice::FakeDevice(Scheduler& scheduler, std::string serial, Script script, Record& record)
    : scheduler_(scheduler),
      address_(scheduler.Add(*this)),
      info_{std::move(serial), std::string(kApp)},
      script_(std::move(script)),
      record_(record) {
  if (script_.screen.empty()) script_.screen = Buttons();
  info_.other_packages = script_.other_packages;
  info_.renewable = script_.renews != nullptr;
  info_.booted_by_troop = script_.booted_by_troop;
  info_.lifetime = script_.lifetime;
  info_.runs_errands = script_.surface != nullptr;
}

void FakeDevice::EmitAfter(Duration delay, const DeviceEvent& event) {
  agenda_.emplace(now_ + delay, [=, this] { Emit(event); });
}

void FakeDevice::CrashAfter(Duration delay, Fault fault) {
  agenda_.emplace(now_ + delay, [this, fault = std::move(fault), life = life_] {
    if (life != life_) return;
    ++life_;
    Emit(fault);
  });
}

void FakeDevice::Die() {
  dead_ = true;
  agenda_.clear();
  Emit(DeviceLost{"unplugged"});
}

void FakeDevice::Open(const std::string& activity) {
  activity_ = activity;
  shown_ = false;
}

void FakeDevice::Show(std::string screen, bool settled) {
  script_.screen = std::move(screen);
  settled_ = settled;
  shown_ = false;
}

void FakeDevice::ShowAfter(Duration delay, const std::string& screen) {
  agenda_.emplace(now_ + delay, [=, this] { Show(screen); });
}

void FakeDevice::RunErrand(Ticket ticket, const Action& action) {
  record_.actions.push_back(action);
  record_.times.push_back(now_);
  const std::string refusal = action.intent ? script_.receive(*action.intent, *this)
                              : action.event.value == "missing" ? "not installed"
                                                                : "";
  if (action.intent && refusal.empty()) received_.push_back(*action.intent);
  if (action.event.kind == SystemEvent::Kind::kSwitchApp && refusal.empty()) {
    Show(Buttons("Main", action.event.value));
  }
  agenda_.emplace(now_ + kErrandTime, [=, this] {
    Emit(ActionDone{ticket, refusal.empty(), refusal, "", refusal == "mishap"});
  });
}

void FakeDevice::Perform(Ticket ticket, const Action& action) {
  Call([=, this] {
    if (dead_) return;
    if (IsErrand(action.kind)) return RunErrand(ticket, action);
    const bool follows_read = performed_at_last_read_ == performed_;
    const bool arrives = !script_.drops(++performed_);
    unanswered_.push_back({ticket, arrives});
    if (!arrives) return;
    busy_until_ = std::max(busy_until_, now_) + action.duration;
    record_.actions.push_back(action);
    record_.times.push_back(now_);
    record_.fresh += follows_read ? 1 : 0;
    script_.after_action(static_cast<int>(record_.actions.size()), *this);
  });
}

// As on an emulator, it is the read that confirms the actions before it.
void FakeDevice::Read(Ticket ticket) {
  Call([=, this] {
    if (dead_) return;
    const Time start = std::max({now_, busy_until_, frozen_until_});
    agenda_.emplace(start + script_.read_time, [ticket, this, performed = performed_,
                                                answers = std::exchange(unanswered_, {})] {
      for (const ActionDone& done : answers) Emit(done);
      const bool first = !std::exchange(shown_, true);
      const std::string screen = activity_.empty() ? script_.screen : Buttons(activity_);
      performed_at_last_read_ = performed;
      Emit(first ? ScreenRead{ticket, ScreenRead::Status::kChanged, settled_, screen}
                 : ScreenRead{ticket, ScreenRead::Status::kUnchanged, settled_});
    });
  });
}

void FakeDevice::Reset(Ticket ticket, ResetKind kind) {
  Call([=, this] {
    if (record_.resets.empty() && script_.surface) Emit(Surveyed{script_.surface});
    record_.resets.push_back(kind);
    if (kind == ResetKind::kRenew) {
      if (!script_.renews(++renewals_)) return Die();
      dead_ = shown_ = false;
      frozen_until_ = {};
      agenda_.clear();
      unanswered_.clear();
    }
    if (dead_) return;
    if (kind != ResetKind::kResume) {
      ++life_;
      received_.clear();
      if (!activity_.empty()) Open("");
    }
    agenda_.emplace(now_ + script_.reset_time, [=, this] {
      script_.after_reset(static_cast<int>(record_.resets.size()), *this);
      if (!dead_) Emit(ResetDone{ticket, std::min(kind, script_.strongest_reset)});
    });
  });
}

// Calls wait for Advance, which alone knows the time.
void FakeDevice::Call(std::function<void()> call) {
  calls_.push_back(std::move(call));
  scheduler_.Wake(address_);
}

Time FakeDevice::Advance(Time now) {
  now_ = now;
  for (const auto& call : std::exchange(calls_, {})) call();
  while (!agenda_.empty() && agenda_.begin()->first <= now) {
    agenda_.extract(agenda_.begin()).mapped()();
  }
  return agenda_.empty() ? kNever : agenda_.begin()->first;
}

}  // namespace troop::testing
