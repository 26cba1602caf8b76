#include "harness/lane.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "emulator/error.h"
#include "fuzz/situation.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxUnconfirmed = 16;
constexpr int kMaxUnconfirmedInARow = 30;
constexpr int kMaxRefusals = 16;
constexpr Wait kAfterRefusals{20ms};
constexpr Duration kLateFaultWait = 400ms;  // the last action's crash is still on its way
constexpr Duration kInterruptedDrain = 1500ms;

// Times its own scope by the real clock, since a virtual one stands still while we work.
class Stopwatch {
 public:
  Stopwatch(Tally& tally, Stage stage) : tally_(tally), stage_(stage) {}
  ~Stopwatch() { tally_.Measure(stage_, std::chrono::steady_clock::now() - start_); }

 private:
  Tally& tally_;
  Stage stage_;
  Time start_ = std::chrono::steady_clock::now();
};

}  // namespace

Lane::Lane(int index, int count, Device& device, const Shared& shared,
           std::function<void()> on_finish)
    : index_(index),
      device_(device),
      shared_(shared),
      on_finish_(std::move(on_finish)),
      pacer_(shared.rate, 1.0 * index / count),
      guard_(device.info()),
      witness_(device.info(), shared.video, shared.findings) {}

Time Lane::Advance(Time now) {
  if (now >= wake_) tally_.Measure(Stage::kLateness, now - wake_);
  std::optional<Time> wake;
  while (!wake) wake = Step(now);
  return wake_ = *wake;
}

std::optional<Time> Lane::Step(Time now) {
  switch (phase_) {
    case Phase::kIdle:
      return BeginTrial(now);
    case Phase::kResetting:
      // An install may take minutes, and has nothing to confirm.
      return interrupted_ ? BeginTrial(now) : kNever;
    case Phase::kRunning:
      return Run(now);
    case Phase::kDraining:
      return Drain(now);
    case Phase::kLingering:
      if (now < phase_began_ + kLateFaultWait) return phase_began_ + kLateFaultWait;
      Finish();
      break;
    case Phase::kFinished:
      break;
  }
  return kNever;
}

std::optional<Time> Lane::BeginTrial(Time now) {
  auto next = interrupted_ ? Dismissal{"interrupted"} : shared_.planner.Next(index_, verdict_);
  if (auto* dismissal = std::get_if<Dismissal>(&next)) {
    Linger(std::move(dismissal->problem), now);
    return {};
  }
  trial_ = std::get<Trial>(std::move(next));
  verdict_.emplace();
  faulted_ = false;
  trial_began_ = now;
  Reset(trial_.reset, now);
  return {};
}

std::optional<Time> Lane::Run(Time now) {
  const Time deadline = trial_.time ? trial_began_ + *trial_.time : kNever;
  tally_.ended = std::min(now, deadline);
  const bool spent = now >= deadline || (trial_.actions->empty() && sent_actions_.empty());
  if (faulted_ || spent || interrupted_) {
    EndTrial(faulted_ ? Verdict::Ending::kFault : Verdict::Ending::kBudgetSpent, now);
    return {};
  }

  const Time next = sent_read_ ? NudgeTime() : read_at_.value_or(pacer_.due());
  if (now < next) return std::min(next, deadline);
  if (sent_read_) {
    // A frozen app blocks the read, but Android reports it only when input is waiting too.
    sent_read_->nudged = true;
    ActBlind(now);
  } else if (read_at_) {
    Read(now);
  } else {
    Decide(now);
  }
  return {};
}

Time Lane::NudgeTime() const {
  if (sent_read_->nudged) return kNever;
  return std::max(sent_read_->since + pacer_.read_patience(), pacer_.due());
}

std::optional<Time> Lane::Drain(Time now) {
  if (!sent_read_ && !sent_actions_.empty()) Read(now);  // which confirms them
  const Time give_up = interrupted_ ? phase_began_ + kInterruptedDrain : kNever;
  if (sent_read_ && now < give_up) return give_up;
  verdict_->elapsed = now - trial_began_;
  Enter(Phase::kIdle, now);
  return {};
}

void Lane::Decide(Time now) {
  const Observation seen{screen_.get(), sight_, now};
  Decision decision = Choose(seen);
  if (const auto* action = std::get_if<Action>(&decision)) {
    // Blind actions go between this one and the read, so that the next one is fresh again.
    bool more = Perform(*action, seen);
    while (more && pacer_.OwesBlindAction(now)) more = ActBlind(now);
    read_at_ = std::max(now, pacer_.read_due());
  } else if (const auto* wait = std::get_if<Wait>(&decision)) {
    read_at_ = now + wait->duration;
    tally_.wait_time += wait->duration;
  } else if (const auto* kind = std::get_if<ResetKind>(&decision)) {
    Reset(*kind, now);
  } else {
    EndTrial(Verdict::Ending::kStrategyDone, now);
  }
}

Decision Lane::Choose(const Observation& seen) {
  const Stopwatch stopwatch(tally_, Stage::kChoose);
  for (int refusals = 0; refusals < kMaxRefusals; ++refusals) {
    Decision decision = trial_.strategy->Next(seen);
    const auto* action = std::get_if<Action>(&decision);
    if (action == nullptr || guard_.Admit(*action, seen)) return decision;
  }
  return kAfterRefusals;
}

bool Lane::ActBlind(Time now) {
  if (sent_actions_.size() >= kMaxUnconfirmed || screen_ == nullptr) return false;
  const Observation seen{screen_.get(), Sight::kStale, now};
  const Decision decision = Choose(seen);
  const auto* action = std::get_if<Action>(&decision);
  return action != nullptr && Perform(*action, seen);
}

bool Lane::Perform(const Action& action, const Observation& seen) {
  if (!trial_.actions->Take()) return false;
  gestures_end_ = std::max(gestures_end_, seen.now) + action.duration;
  tally_.gesture_time += action.duration;
  pacer_.CountAction(seen.now);
  if (sent_read_) sent_read_->overtaken = true;

  // The frame is marked first, while it still shows what the action is aimed at.
  sent_actions_.push_back({.ticket = ++last_ticket_,
                           .step = witness_.SeeAction(action, seen),
                           .kind = action.kind,
                           .fresh = seen.sight == Sight::kFresh,
                           .in_app = in_app_,
                           .gesture_end = gestures_end_});
  device_.Perform(last_ticket_, action);
  return true;
}

void Lane::Read(Time now) {
  read_at_.reset();
  sent_read_ = SentRead{.since = std::max(now, gestures_end_)};
  device_.Read(++last_ticket_);
}

void Lane::Reset(ResetKind kind, Time now) {
  Enter(Phase::kResetting, now);
  witness_.trace().BeginReset(kind, now);
  device_.Reset(++last_ticket_, kind);
}

void Lane::EndTrial(Verdict::Ending ending, Time now) {
  verdict_->ending = ending;
  Enter(Phase::kDraining, now);
}

void Lane::Linger(std::string problem, Time now) {
  tally_.problem = std::move(problem);
  Enter(Phase::kLingering, now);
}

void Lane::Finish() {
  for (std::size_t lost = 0; lost < sent_actions_.size(); ++lost) trial_.actions->Return();
  tally_.unconfirmed += std::ssize(sent_actions_);
  phase_ = Phase::kFinished;
  tally_.finished = true;
  on_finish_();
}

void Lane::Enter(Phase phase, Time now) {
  phase_ = phase;
  phase_began_ = now;
}

void Lane::Receive(DeviceEvent event, Time now) {
  if (phase_ == Phase::kFinished) return;
  std::visit([&](auto& what) { On(std::move(what), now); }, event);
}

void Lane::On(ActionDone done, Time now) {
  const auto sent = std::ranges::find(sent_actions_, done.ticket, &SentAction::ticket);
  if (sent == sent_actions_.end()) return;
  if (done.confirmed) {
    unconfirmed_in_a_row_ = 0;
    verdict_->actions += sent->in_app ? 1 : 0;
    ++tally_.actions.at(static_cast<int>(sent->kind));
    tally_.fresh += sent->fresh ? 1 : 0;
    tally_.Measure(Stage::kConfirm, now - sent->gesture_end);
  } else {
    ++unconfirmed_in_a_row_;
    ++tally_.unconfirmed;
    trial_.actions->Return();
    witness_.trace().MarkLost(sent->step);
  }
  sent_actions_.erase(sent);
  if (unconfirmed_in_a_row_ == kMaxUnconfirmedInARow) {
    On(DeviceLost{fmt::format("none of the last {} actions arrived", kMaxUnconfirmedInARow)}, now);
  }
}

void Lane::On(ScreenRead read, Time now) {
  if (!sent_read_) return;
  const SentRead sent = *std::exchange(sent_read_, std::nullopt);
  if (read.status == ScreenRead::Status::kChanged) Parse(std::move(read.xml));

  if (read.status == ScreenRead::Status::kUnavailable || screen_ == nullptr) {
    sight_ = Sight::kUnreadable;
  } else {
    sight_ = read.settled ? Sight::kFresh : Sight::kUnsettled;
    pacer_.CountRead(now - sent.since);
    tally_.Measure(Stage::kRead, now - sent.since);
  }
  if (sent.overtaken) read_at_ = now;
}

void Lane::Parse(std::string xml) {
  const Stopwatch stopwatch(tally_, Stage::kParse);
  try {
    screen_ = std::make_shared<const Screen>(std::move(xml));
  } catch (const BadInput& error) {
    screen_.reset();
    if (!std::exchange(warned_of_screen_, true)) {
      spdlog::warn("{}: {}", device_.info().serial, error.what());
    }
    return;
  }
  in_app_ = SituationOf(*screen_, device_.info().package).kind == Situation::Kind::kInApp;
  if (in_app_) {
    shared_.coverage.Visit(*screen_);
    witness_.SeeApp(screen_);
  }
}

void Lane::On(ResetDone done, Time now) {
  if (phase_ != Phase::kResetting) return;
  witness_.trace().EndReset(done.used);
  if (tally_.began.load() == kNever) {
    tally_.began = trial_began_ = now;
    pacer_.Start(now);
  } else {
    tally_.Measure(Stage::kReset, now - phase_began_);
  }
  read_at_ = now;
  Enter(Phase::kRunning, now);
}

void Lane::On(Fault fault, Time /*now*/) {
  const bool fatal = fault.fatal();
  const bool is_new = witness_.SeeFault(std::move(fault));
  // A page may throw as it loads, or on every tick: a restart for each would test nothing else.
  const bool acted = verdict_->actions > 0 || !sent_actions_.empty();
  faulted_ |= fatal || (is_new && acted);
}

void Lane::On(DeviceLost lost, Time /*now*/) {
  if (phase_ != Phase::kLingering) {
    tally_.problem = std::move(lost.reason);
    tally_.bad_input = lost.bad_input;
  }
  Finish();
}

}  // namespace troop
