#include "fuzz/sweep.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "fuzz/burst.h"
#include "fuzz/sender.h"

namespace troop {
namespace {

using namespace std::chrono_literals;
using Result = Outcome::Result;

// Started services pile up in the app, and a batch's verdicts are known only at its end.
constexpr std::size_t kLongestBatch = 800;
static_assert(kLongestBatch <= Verdict::kMaxDeliveries);

// A stuck service is reported after twenty seconds, and the report takes some more.
constexpr Duration kLongestReport = 25s;

// So that an app which keeps crashing by itself cannot keep a sweep from ending.
constexpr int kMostTries = 3;

// A frozen app shows no screen. A crashed one may be seconds in the reporting.
Time AliveUntil(const Verdict& verdict) {
  const Time seen = verdict.last_seen.value_or(Time::min());
  if (!verdict.crash) return seen;
  return std::min(seen,
                  verdict.crash->time - (verdict.crash->kind == FaultKind::kJava ? 500ms : 5s));
}

}  // namespace

Sweep::Sweep(const Options& options, const std::vector<DeviceInfo>& devices, Agenda& agenda,
             Casebook& casebook)
    : options_(options),
      budget_(options.limits, devices.size()),
      agenda_(agenda),
      casebook_(casebook) {
  Random seeds(options.seed);
  for (const DeviceInfo& device : devices) lanes_.push_back({device, Random(seeds.Seed())});
}

Assignment Sweep::Next(int lane) {
  if (std::optional<Dismissal> dismissal = budget_.Exhausted(lane)) return *std::move(dismissal);
  Work& work = lanes_.at(lane);
  if (!work.inquiries.empty()) return budget_.Fund(lane, work.inquiries.front().NextTrial());

  // This is asked first, since it is what comes back from a loan that adds to the others.
  const bool more_may_come = agenda_.has_lent();
  if (agenda_.has_attempts()) return budget_.Fund(lane, BeginBatch(lane));
  if (agenda_.has_bursts()) return budget_.Fund(lane, BeginBursts(work));
  if (more_may_come) return budget_.ChargeWait(lane, 50ms);
  return Dismissal{};
}

bool Sweep::HasWorkFor(int lane) const {
  return !lanes_.at(lane).inquiries.empty() || agenda_.has_lent() || agenda_.has_attempts() ||
         agenda_.has_bursts();
}

void Sweep::Take(int lane, const Verdict& verdict) {
  Work& work = lanes_.at(lane);
  const bool gave_up = verdict.crash || verdict.ending == Verdict::Ending::kCutShort ||
                       verdict.elapsed >= kLongestUnreadable;
  budget_.Charge(lane, verdict, work.inquiries.empty() && verdict.deliveries.empty() && gave_up);

  if (std::exchange(work.bursting, false)) return EndBursts(work, verdict);
  if (work.inquiries.empty()) {
    NoteDeliveries(work, verdict);
    Inquire(work, verdict, Casebook::Interest::kEachCrash);
    if (work.inquiries.empty()) EndBatch(work, nullptr);
    return;
  }
  Inquiry& inquiry = work.inquiries.front();
  inquiry.Take(verdict);
  // An intent with fewer extras is in no plan, so what it finds would not be found again.
  if (verdict.crash && verdict.crash->signature != inquiry.crash().signature) {
    Inquire(work, verdict, Casebook::Interest::kEachFinding);
  }
  if (inquiry.over()) EndInquiry(work);
}

void Sweep::Leave(int lane) {
  Work& work = lanes_.at(lane);
  while (!work.inquiries.empty()) EndInquiry(work);
}

Trial Sweep::BeginBatch(int lane) {
  auto source = [this, lane](const Surveyed& survey) -> std::optional<Sender::Dispatch> {
    std::vector<Loan>& batch = lanes_[lane].batch;
    std::optional<Outcome> next =
        batch.size() < kLongestBatch ? agenda_.Lend(survey) : std::nullopt;
    if (!next) return std::nullopt;
    next->lane = lane;
    const Action action = Sending(next->attempt.make());
    batch.push_back({*std::move(next), action.intent});
    return Sender::Dispatch{action, options_.watch};
  };
  return {.strategy = std::make_unique<Sender>(std::move(source))};
}

Trial Sweep::BeginBursts(Work& work) {
  work.bursting = true;
  const auto source = [this, &work]() -> std::optional<Action> {
    work.opener = agenda_.TakeBurst();
    if (!work.opener) return std::nullopt;
    return Sending(*work.opener);
  };
  return {.strategy =
              std::make_unique<Burst>(options_.rules, options_.burst, work.seeds.Seed(), source)};
}

// The next activity may have been opened by the time that a touch's crash is reported.
void Sweep::EndBursts(Work& work, const Verdict& verdict) {
  const std::optional<Intent> last = std::exchange(work.opener, {});
  const bool cut = !verdict.crash && verdict.ending != Verdict::Ending::kStrategyDone;
  if (last && cut) agenda_.PutBackBurst(*last);
  const auto newest_first = std::views::reverse(verdict.deliveries);
  if (!verdict.crash || newest_first.empty()) return;
  const auto touched = std::ranges::find_if(newest_first, &Delivery::touches);
  const Delivery& guilty = touched != newest_first.end() ? *touched : newest_first.front();
  casebook_.NoteOpener(verdict.crash->title, *guilty.intent);
  if (&guilty != &newest_first.front()) agenda_.PutBackBurst(*newest_first.front().intent);
}

void Sweep::NoteDeliveries(Work& work, const Verdict& verdict) const {
  for (auto& [outcome, intent] : work.batch) {
    const auto delivery = std::ranges::find(verdict.deliveries, intent, &Delivery::intent);
    if (delivery == verdict.deliveries.end()) continue;
    if (delivery->arrived) {
      outcome.result = Result::kDelivered;
      outcome.remark = delivery->remark;
      outcome.watched = AliveUntil(verdict) >= *delivery->arrived + options_.watch;
      if (intent->verb == Intent::Verb::kStart) outcome.opened = delivery->opened;
    } else if (!delivery->refusal.empty()) {
      outcome.result = Result::kRefused;
      outcome.refusal = delivery->refusal;
      outcome.doubtful = delivery->doubtful;
    }
  }
}

void Sweep::Inquire(Work& work, const Verdict& verdict, Casebook::Interest interest) {
  constexpr std::size_t kMostInquiries = 4;
  if (work.inquiries.size() == kMostInquiries) return;
  if (auto inquiry = casebook_.Open(verdict, interest, options_.watch + kLongestReport)) {
    work.inquiries.push_back(*std::move(inquiry));
  }
}

void Sweep::EndInquiry(Work& work) {
  casebook_.Close(work.inquiries.front());
  EndBatch(work, &work.inquiries.front());
  work.inquiries.pop_front();
}

void Sweep::EndBatch(Work& work, const Inquiry* inquiry) {
  const Intent* culprit = inquiry != nullptr ? inquiry->culprit() : nullptr;
  for (auto& [outcome, intent] : std::exchange(work.batch, {})) {
    if (inquiry != nullptr && intent.get() == culprit) {
      outcome.result = Result::kCrashed;
      outcome.finding = inquiry->crash().title;
    }
    if (culprit == nullptr) ++outcome.tries;
    if (outcome.final() || outcome.tries == kMostTries) {
      agenda_.Settle(std::move(outcome));
    } else {
      agenda_.PutBack(std::move(outcome));
    }
  }
}

}  // namespace troop
