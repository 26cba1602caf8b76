#include "imaging/ring.h"

#include <utility>

namespace troop {
namespace {

constexpr std::size_t kRunHead = 5;
constexpr std::size_t kRunLength = 10;

}  // namespace

void StepRun::Add(Clip::Moment moment) {
  if (moments_.size() == kRunLength) moments_.erase(moments_.begin() + kRunHead);
  moments_.push_back(moment);
}

void StepRun::Add(const StepRun& later) {
  for (const Clip::Moment& moment : later.moments_) Add(moment);
}

void StepRun::SetDropped() {
  for (Clip::Moment& moment : moments_) moment.dropped = true;
}

void Ring::Append(Packet picture) {
  if (!entries_.empty() && entries_.back().steps.moments().empty()) {  // it served only a cut
    bytes_ -= entries_.back().packet.bytes->size();
    entries_.pop_back();
  }
  bytes_ += picture.bytes->size();
  entries_.push_back({.packet = std::move(picture)});
}

void Ring::Add(std::optional<Packet> picture, const StepRun& steps) {
  if (picture) Append(*std::move(picture));
  if (entries_.empty()) return;
  entries_.back().steps.Add(steps);
  while (MayForgetOldest()) {
    bytes_ -= entries_.front().packet.bytes->size();
    entries_.pop_front();
  }
}

Clip Ring::Cut(Clip::Moment last) const {
  Clip clip;
  if (entries_.empty()) return clip;
  const auto show = [&clip](Clip::Moment moment) {
    moment.packet = static_cast<int>(clip.packets.size()) - 1;
    clip.moments.push_back(moment);
    clip.dropped_frames += moment.dropped ? 1 : 0;
  };
  for (const Entry& entry : entries_) {
    clip.packets.push_back(entry.packet);
    for (const Clip::Moment& moment : entry.steps.moments()) show(moment);
  }
  show(last);
  return clip;
}

bool Ring::MayForgetOldest() const {
  // The newest two stay at any cost: they may be a fault and its cause.
  if (entries_.size() <= 2) return false;
  if (bytes_ > limits_.bytes) return true;

  int later_steps = 0;
  int later_runs = 0;
  for (std::size_t i = 1; i < entries_.size(); ++i) {
    later_steps += entries_[i].steps.moments().size();
    later_runs += entries_[i].steps.moments().empty() ? 0 : 1;
  }
  return later_steps >= limits_.steps && later_runs >= 2;  // one run alone may be a hang
}

}  // namespace troop
