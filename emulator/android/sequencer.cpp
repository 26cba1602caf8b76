#include "emulator/android/sequencer.h"

#include <algorithm>
#include <utility>

namespace troop::android {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kMaxInFlight = 1024;
constexpr auto kMostCatchUp = 10ms;

Sequencer::Sequencer(Reactor& reactor, std::unique_ptr<TouchInput> touch_input, Listener listener)
    : touch_input_(std::move(touch_input)),
      listener_(std::move(listener)),
      display_{.size = touch_input_ ? touch_input_->panel() : Size{}},
      gesture_timer_(reactor),
      ledger_timer_(reactor) {}

// The emulator would keep a finger down until somebody touched it again.
Sequencer::~Sequencer() {
  if (!gesture_.empty()) touch_input_->Send({&gesture_.back(), 1}, display_);
}

void Sequencer::SetGuest(std::unique_ptr<Guest> guest) {
  guest_ = std::move(guest);
  pinging_ = false;
  Report(ledger_.Abandon());
  for (const Ticket ticket : std::exchange(typing_, {})) listener_.on_event(ActionDone{ticket});
  if (const auto ticket = std::exchange(reading_, {})) listener_.on_event(ScreenRead{*ticket});
  Advance();
}

void Sequencer::Perform(Ticket ticket, Action action) {
  const bool aimed = IsGesture(action.kind) || action.kind == ActionKind::kText;
  const bool crowded = waiting_.size() + ledger_.size() + typing_.size() >= kMaxInFlight;
  if (crowded || (aimed && action.strokes.empty())) return listener_.on_event(ActionDone{ticket});
  waiting_.push_back({ticket, std::move(action)});
  Advance();
}

void Sequencer::Read(Ticket ticket) {
  waiting_.push_back({ticket});
  Advance();
}

void Sequencer::EndErrand(ActionDone done) {
  on_errand_ = false;
  listener_.on_event(std::move(done));
  Advance();
}

void Sequencer::Advance() {
  while (!waiting_.empty() && !MustWait(waiting_.front())) {
    const Call call = std::move(waiting_.front());
    waiting_.pop_front();
    if (!call.action) {
      BeginRead(call.ticket);
    } else if (IsForHardware(call)) {
      BeginGesture(call.ticket, *call.action);
    } else if (IsErrand(call.action->kind)) {
      on_errand_ = true;
      listener_.on_errand(call.ticket, *call.action);
    } else {
      BeginTyping(call.ticket, *call.action);
    }
  }
}

bool Sequencer::IsForHardware(const Call& call) const {
  return touch_input_ && call.action && IsGesture(call.action->kind);
}

bool Sequencer::MustWait(const Call& call) {
  if (!guest_ || !gesture_.empty() || on_errand_) return true;
  // A touch takes another way into Android than a key does, and could overtake it.
  if (IsForHardware(call)) return !typing_.empty();
  if (touch_input_ && !touch_input_->idle()) return true;
  const bool is_errand = call.action && IsErrand(call.action->kind);
  if (is_errand && (reading_ || !typing_.empty())) return true;
  if (ledger_.empty() || (guest_->counts_releases() && !is_errand)) return false;
  // With no barrier to hold this call back, a round trip after the touches has to.
  Ping();
  return true;
}

void Sequencer::BeginGesture(Ticket ticket, const Action& action) {
  gesture_ = PlanGesture(action);
  if (ledger_.empty()) backlog_.Clear();
  ledger_.Add(ticket, CountReleases(gesture_));
  const Clock::time_point now = Clock::now();
  gesture_start_ = backlog_.RoomFor(gesture_, now);
  gesture_start_ == now ? ContinueGesture() : AwaitNextStep();
  if (!watching_ledger_) WatchLedger();
}

void Sequencer::ContinueGesture() {
  const auto now = gesture_.front().at;
  const auto later =
      std::ranges::find_if(gesture_, [&](const TouchStep& step) { return step.at > now; });
  touch_input_->Send({gesture_.begin(), later}, display_);
  const Clock::time_point sent = Clock::now();
  backlog_.Add({gesture_.begin(), later}, sent);
  gesture_.erase(gesture_.begin(), later);
  // Rushing after a stall would overfill the touchscreen, and spoil a double tap.
  gesture_start_ = std::max(gesture_start_, sent - now - kMostCatchUp);
  if (!gesture_.empty()) AwaitNextStep();
}

void Sequencer::AwaitNextStep() {
  gesture_timer_.After(gesture_start_ + gesture_.front().at - Clock::now(), [this] {
    ContinueGesture();
    Advance();
  });
}

void Sequencer::BeginTyping(Ticket ticket, const Action& action) {
  typing_.push_back(ticket);
  const TouchLedger::Barrier barrier = ledger_.TakeBarrier();
  guest_->Type(barrier.releases, action, [this, barrier, ticket](const Guest::Answer& answer) {
    Report(ledger_.Settle(barrier, answer.releases));
    std::erase(typing_, ticket);
    if (answer.forbidden) return listener_.on_loss({std::string(kInputForbidden), true});
    listener_.on_event(ActionDone{ticket, answer.delivered, answer.refusal});
    Advance();
  });
}

void Sequencer::BeginRead(Ticket ticket) {
  reading_ = ticket;
  const TouchLedger::Barrier barrier = ledger_.TakeBarrier();
  guest_->Read(barrier.releases, [this, barrier, ticket](Guest::Answer answer) {
    Report(ledger_.Settle(barrier, answer.releases));
    if (answer.screen.status == ScreenRead::Status::kChanged) {
      display_ = ReadDisplay(answer.screen.xml, display_);
      listener_.on_rotation(display_.rotation);
    }
    reading_.reset();
    answer.screen.ticket = ticket;
    listener_.on_event(std::move(answer.screen));
    Advance();
  });
}

void Sequencer::Ping() {
  if (std::exchange(pinging_, true)) return;
  const TouchLedger::Barrier barrier = ledger_.TakeBarrier();
  guest_->Ping(barrier.releases, [this, barrier](const Guest::Answer& answer) {
    pinging_ = false;
    Report(ledger_.Settle(barrier, answer.releases));
    Advance();
  });
}

// Gestures that no read follows must be answered too.
void Sequencer::WatchLedger() {
  watching_ledger_ = !ledger_.empty();
  if (!watching_ledger_) return;
  ledger_timer_.After(1s, [this, decided = ledger_.decided()] {
    const bool stalled = !ledger_.empty() && ledger_.decided() == decided && !reading_;
    if (stalled && guest_ && gesture_.empty() && touch_input_->idle()) Ping();
    WatchLedger();
  });
}

void Sequencer::Report(const std::vector<ActionDone>& verdicts) const {
  for (const ActionDone& verdict : verdicts) listener_.on_event(verdict);
}

}  // namespace troop::android
