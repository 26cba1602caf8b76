#include "emulator/vnc/pixel_device.h"

#include <utility>

#include <spdlog/spdlog.h>

#include "emulator/pixel_screen.h"
#include "emulator/silence.h"

namespace troop::vnc {
namespace {

using namespace std::chrono_literals;
using Clock = Session::Clock;
using Outcome = Session::Outcome;

constexpr auto kStall = 1s;
// Together they stay well under the second after which a lane sends a key to a silent app.
constexpr auto kLateAnswers = 250ms;
constexpr auto kRest = 300ms;
constexpr auto kCrawl = 250ms;  // between actions, on a screen that seems frozen

}  // namespace

PixelDevice::PixelDevice(DeviceInfo info, std::unique_ptr<Connection> connection, Options options)
    : info_(std::move(info)),
      may_enter_(options.may_enter),
      connection_(std::move(connection)),
      watch_(options.freeze_patience),
      cannot_aim_(options.needs_pointer && !connection_->has_absolute_pointer()) {}

void PixelDevice::Perform(Ticket ticket, const Action& action) {
  Plan plan = PlanInput(action, may_enter_);
  const bool aimed = !action.strokes.empty() && plan.refusal.empty();
  const ActionDone done{.ticket = ticket, .refusal = std::move(plan.refusal)};
  session_->Add({.inputs = std::move(plan.inputs),
                 .on_end = std::bind_front(&PixelDevice::EndAction, this, done, aimed)});
}

void PixelDevice::Read(Ticket ticket) {
  session_->Add({.on_end = [=, this](Outcome) { Examine(ticket); }});
}

void PixelDevice::Reset(Ticket ticket, ResetKind /*kind*/) {
  if (connection_) Start();
  session_->Add({.on_end = [=, this](Outcome) {
    listener().on_event(ResetDone{ticket, ResetKind::kResume});
  }});
}

void PixelDevice::Start() {
  session_.emplace(
      std::move(connection_),
      Session::Listener{
          .on_damage = std::bind_front(&PixelDevice::SeeDamage, this),
          .on_round_trip = std::bind_front(&PixelDevice::SeeRoundTrip, this),
          .on_lost = [this](std::string why) { listener().on_event(DeviceLost{std::move(why)}); }});
}

// This comes before the answers that were held up, so their wait is what counts as lost.
void PixelDevice::SeeRoundTrip(Clock::duration took) {
  if (took > kStall) watch_.SeeStall(Clock::now());
  if (took < kShortestSilence) return;
  listener().on_event(Degraded{kSilence});
  listener().on_event(Degraded{degraded_});
}

void PixelDevice::SeeDamage(const Pixmap& picture, std::span<const Rect> damage) {
  const bool resized = std::exchange(size_, picture.size) != picture.size;
  const Rect whole{0, 0, size_.width, size_.height};
  if (resized) damage = {&whole, 1};
  const Look::Cells changed = tracker_.Update(picture, damage);
  if (changed.none() && !resized) return;

  changed_ = true;
  if (watch_.SeeChange(changed, tracker_.look(), Clock::now())) frozen_ = false;
  if (listener().on_frame) listener().on_frame(frames_.Update(picture, damage));
}

void PixelDevice::EndAction(ActionDone done, bool aimed, Outcome outcome) {
  if (aimed) cannot_aim_ = outcome == Outcome::kCannotAim;
  if (outcome == Outcome::kCannotAim) done.refusal = Session::kCannotAim;
  done.confirmed = done.refusal.empty();
  if (done.confirmed) watch_.CountAction(Clock::now());
  listener().on_event(std::move(done));
}

// No input is under way during a read, so that is when the watch gets what it needs.
void PixelDevice::Examine(Ticket ticket) {
  const Clock::time_point now = Clock::now();
  if (watch_.WantsRest(now)) return Rest(ticket);

  if (!frozen_ && watch_.Freeze(now)) {
    // A server may answer pings and yet be behind with its pictures.
    return session_->Add({.whole_picture = true, .on_end = [=, this](Outcome) {
                            ReportFreeze();
                            Answer(ticket);
                          }});
  }
  if (watch_.SeemsFrozen()) {
    // More input would only push the action that caused it out of the video and the trace.
    return session_->Add({.pause = kCrawl, .on_end = [=, this](Outcome) { Answer(ticket); }});
  }
  if (watch_.SeemsInert(now) && !std::exchange(warned_, true)) {
    spdlog::warn("{}: the screen ignores input, and may always have; is the server view-only?",
                 info_.serial);
  }
  Answer(ticket);
}

void PixelDevice::Rest(Ticket ticket) {
  session_->Add({.pause = kLateAnswers, .on_end = [=, this](Outcome) {
                   watch_.BeginRest();
                   session_->Add({.pause = kRest, .on_end = [=, this](Outcome) {
                                    watch_.EndRest(Clock::now());
                                    Answer(ticket);
                                  }});
                 }});
}

void PixelDevice::ReportFreeze() {
  std::optional<Fault> freeze = watch_.Freeze(Clock::now());
  if (!freeze) return;
  frozen_ = true;
  freeze->process = info_.package;
  listener().on_event(*std::move(freeze));
}

// It is never called settled: no action here is chosen for what the screen shows.
void PixelDevice::Answer(Ticket ticket) {
  NoteHealth();
  ScreenRead read{.ticket = ticket, .status = ScreenRead::Status::kUnchanged};
  if (std::exchange(changed_, false)) {
    read.status = ScreenRead::Status::kChanged;
    read.xml = PixelScreenXml(size_, info_.package, tracker_.look());
  }
  listener().on_event(std::move(read));
}

void PixelDevice::NoteHealth() {
  std::string reason;
  if (frozen_) reason = "a frozen screen";
  if (cannot_aim_) reason = Session::kCannotAim;
  if (std::exchange(degraded_, reason) != reason) listener().on_event(Degraded{reason});
}

}  // namespace troop::vnc
