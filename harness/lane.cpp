#include "harness/lane.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "fuzz/reach.h"
#include "fuzz/title.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxUnconfirmed = 16;
constexpr int kMaxUnconfirmedInARow = 30;
constexpr int kMaxRefusedInARow = 200;  // errands that the system would not do
constexpr Duration kOldestWaryScreen = 20ms;
constexpr Duration kLateFaultWait = 400ms;  // the last action's crash is still on its way
constexpr Duration kLongestLinger = 15s;
constexpr Duration kInterruptedDrain = 1500ms;
constexpr Duration kCheckWhileDown = 250ms;  // other lanes may be spending the last actions

// The real time, since a virtual clock stands still while we work.
Time RealNow() { return std::chrono::steady_clock::now(); }

std::optional<Time> NoLaterThan(Time limit, std::optional<Time> wake) {
  return wake ? std::min(*wake, limit) : wake;
}

}  // namespace

Lane::Lane(int index, int count, Device& device, const Shared& shared,
           std::function<void()> on_finish)
    : index_(index),
      device_(device),
      shared_(shared),
      on_finish_(std::move(on_finish)),
      pacer_(shared.rate, 1.0 * index / count),
      steward_(device.info(), 1.0 * index / count),
      lookout_(device.info(), shared.rules),
      chooser_(device.info(), shared.rules),
      witness_(index, device.info(), shared.video, shared.findings, shared.onlookers) {}

Time Lane::Advance(Time now) {
  if (now >= wake_) tally_.Measure(Stage::kLateness, now - wake_);
  if (steward_.was_ever_up()) steward_.EndDutyAt(deadline());
  if (phase_ != Phase::kFinished) steward_.Account(now);
  std::optional<Time> wake;
  while (!wake) wake = Step(now);
  if (lookout_.reading()) steward_.Ask(now);
  return wake_ = *wake;
}

std::optional<Time> Lane::Step(Time now) {
  switch (phase_) {
    case Phase::kIdle:
      return BeginTrial(now);
    case Phase::kConnecting:
      return Connect(now);
    case Phase::kResetting:
      return interrupted() ? BeginTrial(now) : kNever;
    case Phase::kRunning:
      return Run(now);
    case Phase::kDraining:
      return Drain(now);
    case Phase::kLingering:
      return Linger(now);
    case Phase::kFinished:
      break;
  }
  return kNever;
}

std::optional<Time> Lane::BeginTrial(Time now) {
  HandIn(now);
  Assignment next = interrupted() ? Dismissal{interruption_.load()} : shared_.planner.Next(index_);
  if (const auto* wait = std::get_if<Wait>(&next)) return now + wait->duration;
  if (auto* dismissal = std::get_if<Dismissal>(&next)) {
    tally_.problem = std::move(dismissal->problem);
    tally_.bad_input = dismissal->bad_input;
    last_looks_ = 2;  // an app that is not in front at the first may be dying
    lookout_.Outdate();
    read_at_ = now + kLateFaultWait;
    Enter(Phase::kLingering, now);
    if (!steward_.up()) Finish(now);
    return {};
  }
  trial_ = std::get<Trial>(std::move(next));
  clerk_.BeginTrial();
  faulted_ = false;
  trial_began_ = now;
  if (now >= steward_.recycle_at() && !trial_.keeps_device) steward_.Recycle(now);
  if (steward_.up()) {
    Reset(trial_.reset, now);
  } else {
    witness_.trace().BeginReset(trial_.reset, now);
    Enter(Phase::kConnecting, now);
  }
  return {};
}

// The trial's reset, on a device that is not up. Its first start may take minutes, and is free.
std::optional<Time> Lane::Connect(Time now) {
  const bool on_the_clock = steward_.was_ever_up();
  if (on_the_clock) tally_.ended = std::min(now, deadline());
  const bool needless =
      now >= deadline() || trial_.actions->empty() || !shared_.planner.HasWorkFor(index_);
  if (interrupted() || (on_the_clock && needless)) {
    EndTrial(Verdict::Ending::kBudgetSpent, now);
    return {};
  }
  if (now >= steward_.retry_at()) {
    reset_ticket_ = ++last_ticket_;
    device_.Reset(reset_ticket_, steward_.BeginConnecting(trial_.reset, now));
  }
  return std::min(steward_.retry_at(), on_the_clock ? now + kCheckWhileDown : kNever);
}

std::optional<Time> Lane::Run(Time now) {
  tally_.ended = std::min(now, deadline());
  const bool spent = now >= deadline() || (trial_.actions->empty() && clerk_.in_flight().empty());
  if (faulted_ || spent || interrupted()) {
    EndTrial(faulted_ ? clerk_.verdict().ending : Verdict::Ending::kBudgetSpent, now);
    return {};
  }
  if (now >= steward_.recycle_at() && !trial_.keeps_device) {
    EndTrial(Verdict::Ending::kCutShort, now);
    return {};
  }
  if (clerk_.refused_in_a_row() >= kMaxRefusedInARow) {
    EndTrial(Verdict::Ending::kStrategyDone, now);
    return {};
  }

  if (lookout_.reading() || lookout_.outdated()) return NoLaterThan(deadline(), Look(now));
  if (now < pacer_.due()) return std::min(pacer_.due(), deadline());
  if (lookout_.wary() && now - lookout_.read_end() > kOldestWaryScreen) {
    lookout_.Outdate();
    read_at_ = now;
    return {};
  }
  return NoLaterThan(deadline(), Decide(now));
}

std::optional<Time> Lane::Drain(Time now) {
  // Midway or on an errand, a device is given all the time that its own deadlines allow.
  const bool last = clerk_.verdict().ending == Verdict::Ending::kBudgetSpent && !clerk_.on_errand();
  const Time give_up = interrupted() ? phase_began_ + kInterruptedDrain
                       : last        ? phase_began_ + kLongestLinger
                                     : kNever;
  if (lookout_.reading() || !clerk_.in_flight().empty()) {
    read_at_ = now;  // a read confirms the actions before it
    if (now < give_up) return NoLaterThan(give_up, Look(now));
    if (!interrupted()) {
      On(DeviceLost{"the device stopped answering"}, now);
      return {};
    }
  }
  Enter(Phase::kIdle, now);
  return {};
}

// The last actions may yet crash or freeze the app, so it is watched until it shows itself alive.
std::optional<Time> Lane::Linger(Time now) {
  const bool watching = !faulted_ && !interrupted() && last_looks_ > 0;
  const Time end = phase_began_ + (watching ? kLongestLinger : kLateFaultWait);
  if (now >= end) {
    Finish(now);
    return {};
  }
  return watching ? NoLaterThan(end, Look(now)) : end;
}

// Reads the screen when that is due, and nudges an app that shows none.
std::optional<Time> Lane::Look(Time now) {
  if (clerk_.on_errand()) return kNever;  // its seconds are no sign of a slow or frozen screen
  const std::optional<Time> blind_since = lookout_.blind_since();
  const bool may_nudge = blind_since && blind_since != nudged_for_ && !faulted_;
  const Time nudge_at = may_nudge ? *blind_since + pacer_.read_patience() : kNever;
  const Time read_at = lookout_.reading() ? kNever : read_at_;
  if (now >= read_at) {
    lookout_.BeginRead(std::max(now, gestures_end_));
    device_.Read(++last_ticket_);
  } else if (now >= nudge_at) {
    // Android reports a frozen app only when input is waiting for it. This key does nothing else.
    nudged_for_ = blind_since;
    Send({.kind = ActionKind::kKey, .key = Key::kShift, .label = "the app is not answering"},
         {.now = now}, /*budgeted=*/false);
  } else {
    return std::min(read_at, nudge_at);
  }
  return {};
}

Observation Lane::Observe(Time now) const {
  Observation seen = lookout_.Observe(now);
  seen.last_arrived = clerk_.lost_in_a_row() + clerk_.refused_in_a_row() == 0;
  return seen;
}

std::optional<Time> Lane::Decide(Time now) {
  const Observation seen = Observe(now);
  const Decision decision = Choose(seen);
  if (std::holds_alternative<Action>(decision)) {
    // Blind actions go between this one and the read, so that the next one is fresh again.
    bool more = Act(decision, seen) && !clerk_.on_errand() && !lookout_.wary();
    const Observation stale = Observe(now);
    while (more && pacer_.OwesBlindAction(now) && clerk_.in_flight().size() < kMaxUnconfirmed) {
      more = Act(Choose(stale), stale);
    }
    read_at_ = lookout_.wary() ? pacer_.due() : pacer_.read_due();
  } else if (const auto* wait = std::get_if<Wait>(&decision)) {
    lookout_.Outdate();
    read_at_ = now + wait->duration;
    tally_.wait_time += wait->duration;
  } else if (std::holds_alternative<Idle>(decision)) {
    return kNever;
  } else if (const auto* kind = std::get_if<ResetKind>(&decision)) {
    Reset(*kind, now);
  } else {
    EndTrial(Verdict::Ending::kStrategyDone, now);
  }
  return {};
}

Decision Lane::Choose(const Observation& seen) {
  const Time start = RealNow();
  Decision decision = chooser_.Choose(*trial_.strategy, seen);
  tally_.Measure(Stage::kChoose, RealNow() - start);
  return decision;
}

bool Lane::Act(const Decision& decision, const Observation& seen) {
  const auto* action = std::get_if<Action>(&decision);
  if (action == nullptr || !trial_.actions->Take()) return false;
  pacer_.CountAction(seen.now);
  Send(*action, seen, /*budgeted=*/true);
  return true;
}

void Lane::Send(const Action& action, const Observation& seen, bool budgeted) {
  gestures_end_ = std::max(gestures_end_, seen.now) + action.duration;
  tally_.gesture_time += action.duration;
  lookout_.Outdate();
  lookout_.NoteAction();
  // The frame is marked first, while it still shows what the action is aimed at.
  clerk_.Send({.ticket = ++last_ticket_,
               .step = witness_.SeeAction(action, seen, lookout_.screen()),
               .kind = action.kind,
               .fresh = seen.sight == Sight::kFresh,
               .in_app = budgeted && lookout_.in_app(),
               .budgeted = budgeted,
               .gesture_end = gestures_end_,
               .intent = action.intent},
              seen.now);
  steward_.Ask(seen.now);
  device_.Perform(last_ticket_, action);
}

void Lane::Settle(const ActionDone& done, Time now) {
  const std::optional<Clerk::Sent> sent = clerk_.Settle(done, now);
  if (!sent) return;
  if (done.confirmed) return steward_.HearAction(now);
  if (sent->budgeted) {
    trial_.actions->Return();
    pacer_.ReturnAction();
    if (done.refusal.empty()) steward_.MissAction(sent->kind, sent->gesture_end, now);
  }
  witness_.trace().MarkUnconfirmed(sent->step, done.refusal);
}

void Lane::Reset(ResetKind kind, Time now) {
  Enter(Phase::kResetting, now);
  witness_.trace().BeginReset(kind, now);
  steward_.Ask(now);
  device_.Reset(reset_ticket_ = ++last_ticket_, kind);
}

void Lane::GiveUpActions(Time now) {
  while (!clerk_.in_flight().empty()) Settle({clerk_.in_flight().front().ticket}, now);
}

void Lane::EndTrial(Verdict::Ending ending, Time now) {
  clerk_.verdict().ending = ending;
  Enter(Phase::kDraining, now);
}

void Lane::HandIn(Time now) {
  if (std::exchange(trial_.strategy, nullptr) == nullptr) return;
  clerk_.verdict().elapsed = now - trial_began_;
  clerk_.verdict().starved = !Overload().empty();
  shared_.planner.Take(index_, clerk_.verdict());
}

void Lane::Finish(Time now) {
  GiveUpActions(now);
  HandIn(now);
  shared_.planner.Leave(index_);
  phase_ = Phase::kFinished;
  tally_.finished = true;
  on_finish_();
}

void Lane::Enter(Phase phase, Time now) {
  phase_ = phase;
  phase_began_ = now;
}

Time Lane::deadline() const { return trial_.time ? trial_began_ + *trial_.time : kNever; }

std::string Lane::Overload() const {
  return shared_.overload && device_.info().shares_host ? shared_.overload() : "";
}

void Lane::Receive(DeviceEvent event, Time now) {
  if (phase_ == Phase::kFinished) return;
  std::visit([&](auto& what) { On(std::move(what), now); }, event);
}

void Lane::On(const ActionDone& done, Time now) {
  Settle(done, now);
  if (clerk_.lost_in_a_row() >= kMaxUnconfirmedInARow) {
    On(DeviceLost{fmt::format("none of the last {} actions arrived", kMaxUnconfirmedInARow)}, now);
  }
}

void Lane::On(ScreenRead read, Time now) {
  if (!steward_.up()) return;
  if (clerk_.lost_in_a_row() == 0) steward_.Hear();
  const Time start = RealNow();
  const bool changed = read.status == ScreenRead::Status::kChanged;
  const std::optional<Duration> took = lookout_.EndRead(std::move(read), now, witness_.passwords());
  if (took) {
    pacer_.CountRead(*took);
    tally_.Measure(Stage::kRead, *took);
  }
  if (changed && lookout_.in_app()) {
    shared_.coverage.Visit(*lookout_.screen());
    if (!tally_.saw_widget) tally_.saw_widget = HasAnythingToDo(*lookout_.screen());
    witness_.SeeApp(lookout_.screen());
  }
  steward_.JudgeMisses(took && !lookout_.screen()->partial() && !faulted_, now);
  if (took) clerk_.SeeScreen(*lookout_.screen(), lookout_.situation(), now);
  if (changed) tally_.Measure(Stage::kParse, RealNow() - start);

  if (phase_ != Phase::kLingering) return;
  if (took) last_looks_ = lookout_.in_app() ? 0 : last_looks_ - 1;
  read_at_ = now + kLateFaultWait;
}

void Lane::On(ResetDone done, Time now) {
  if (done.ticket != reset_ticket_) return;
  const bool first = !steward_.was_ever_up();
  steward_.HearReset(now);
  if (!resetting()) return;
  witness_.trace().EndReset(done.used);
  if (done.used >= ResetKind::kClearData) clerk_.verdict().cleared = true;
  const Time ready = done.used == ResetKind::kResume ? now : now + trial_.launch_wait;
  if (first) {
    tally_.began = trial_began_ = ready;
    pacer_.Start(ready);
  } else {
    tally_.Measure(Stage::kReset, now - phase_began_);
  }
  lookout_.Outdate();
  lookout_.ExpectLaunch();
  read_at_ = ready;
  Enter(Phase::kRunning, now);
}

void Lane::On(Fault fault, Time now) {
  if (IsFreeze(fault.kind) && fault.doubt.empty()) fault.doubt = Overload();
  if (!fault.doubt.empty()) {
    witness_.SeeFault(std::move(fault));
    if (!std::exchange(faulted_, true)) clerk_.verdict().ending = Verdict::Ending::kCutShort;
    return;
  }

  const bool fatal = fault.fatal() || trial_.ends_at_any_fault;
  Verdict::Crash crash{.kind = fault.kind,
                       .signature = SignatureOf(fault),
                       .report = fault.report,
                       .time = now,
                       .at_launch = resetting()};
  Findings::Counted counted;
  if (crash.signature != trial_.sought) {
    counted = witness_.SeeFault(std::move(fault));
  } else if (!trial_.reproduces.empty() && !crash.at_launch) {
    witness_.SeeReproduction(trial_.reproduces);
  }
  crash.title = counted.title;
  // A page may throw as it loads, or on every tick: a restart for each would test nothing else.
  const bool acted = clerk_.verdict().actions > 0 || !clerk_.in_flight().empty();
  if ((fatal || (counted.first() && acted)) && !clerk_.verdict().crash) {
    faulted_ = true;
    clerk_.verdict().crash = std::move(crash);
    if (phase_ != Phase::kDraining) clerk_.verdict().ending = Verdict::Ending::kFault;
  }
}

void Lane::On(Surveyed surveyed, Time /*now*/) {
  witness_.SeeSurvey(surveyed);
  lookout_.SeeSurvey(std::move(surveyed));
}

void Lane::On(const Degraded& degraded, Time now) {
  steward_.Degrade(degraded.reason, /*host_is_starved=*/!Overload().empty(), now);
}

void Lane::On(const DeviceLost& lost, Time now) {
  if (phase_ == Phase::kLingering) return Finish(now);
  if (!steward_.up() && steward_.retry_at() != kNever) return;  // it has been given up already

  GiveUpActions(now);
  clerk_.ForgetLosses();
  lookout_.AbandonRead();
  reset_ticket_ = 0;
  if (phase_ != Phase::kDraining && !faulted_) clerk_.verdict().ending = Verdict::Ending::kCutShort;
  if (std::optional<std::string> retirement = steward_.Lose(lost, now)) {
    tally_.problem = *std::move(retirement);
    tally_.bad_input = lost.bad_input;
    Finish(now);
  } else if (phase_ != Phase::kConnecting) {
    Enter(Phase::kIdle, now);
  }
}

}  // namespace troop
