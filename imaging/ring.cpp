#include "imaging/ring.h"

#include <utility>

namespace troop {
namespace {

constexpr std::size_t kRunHead = 5;
constexpr std::size_t kRunLength = 10;

// A group is a key frame and the pictures that depend on it. Longer ones save few bytes, and the
// ring holds up to a group more than it shows.
constexpr int kGroupPictures = 16;
constexpr int kGroupsInFullRing = 8;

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

bool Ring::WantsKey() const {
  return group_pictures_ >= kGroupPictures || group_bytes_ >= limits_.bytes / kGroupsInFullRing;
}

void Ring::Add(Packet packet) {
  if (packet.key) {
    group_bytes_ = 0;
    group_pictures_ = 0;
  }
  bytes_ += packet.bytes->size();
  group_bytes_ += packet.bytes->size();
  ++group_pictures_;
  entries_.push_back({.packet = std::move(packet)});
  Trim();
}

void Ring::Add(const StepRun& steps) {
  if (!entries_.empty()) entries_.back().steps.Add(steps);
}

Clip Ring::Cut(Clip::Moment last) const {
  Clip clip;
  if (entries_.empty()) return clip;
  const auto show = [&clip](Clip::Moment moment) {
    moment.packet = static_cast<int>(clip.packets.size()) - 1;
    clip.moments.push_back(moment);
    clip.dropped_frames += moment.dropped ? 1 : 0;
  };
  const std::size_t first_shown = FirstShown();
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    clip.packets.push_back(entries_[i].packet);
    if (i < first_shown) continue;
    for (const Clip::Moment& moment : entries_[i].steps.moments()) show(moment);
  }
  show(last);
  return clip;
}

// Counts back over enough steps, and over two pictures at least, to get to before a hang.
std::size_t Ring::FirstShown() const {
  std::size_t first = entries_.size();
  int steps = 0;
  int pictures = 0;
  while (first > 0 && (steps < limits_.steps || pictures < 2)) {
    const auto& moments = entries_[--first].steps.moments();
    steps += static_cast<int>(moments.size());
    pictures += moments.empty() ? 0 : 1;
  }
  return first;
}

// Where the oldest group ends.
std::size_t Ring::GroupEnd() const {
  std::size_t end = 1;
  while (end < entries_.size() && !entries_[end].packet.key) ++end;
  return end;
}

void Ring::Trim() {
  // The newest two pictures stay at any cost: they may be a fault and its cause.
  for (std::size_t end = GroupEnd(); end + 2 <= entries_.size(); end = GroupEnd()) {
    if (bytes_ <= limits_.bytes && end > FirstShown()) return;
    for (; end > 0; --end) {
      bytes_ -= entries_.front().packet.bytes->size();
      entries_.pop_front();
    }
  }
}

}  // namespace troop
