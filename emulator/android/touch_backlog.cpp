#include "emulator/android/touch_backlog.h"

#include <algorithm>

namespace troop::android {
namespace {

constexpr std::size_t kCapacity = 64;

// The kernel takes events in an interrupt, so this is how long a busy host may keep it waiting.
constexpr std::chrono::milliseconds kTimeToTake{30};

// At most: a slot, tracking id, pressure, x and y for each finger, and a report for the step.
std::size_t CountEvents(std::span<const TouchStep> steps) {
  std::size_t events = 0;
  for (const TouchStep& step : steps) events += 5 * step.fingers.size() + 1;
  return events;
}

}  // namespace

void TouchBacklog::Add(std::span<const TouchStep> steps, Time now) {
  while (!sent_.empty() && sent_.front().taken <= now) sent_.pop_front();
  sent_.push_back({now + kTimeToTake, CountEvents(steps)});
}

TouchBacklog::Time TouchBacklog::RoomFor(std::span<const TouchStep> gesture, Time now) const {
  std::size_t events = CountEvents(gesture);
  for (auto batch = sent_.rbegin(); batch != sent_.rend(); ++batch) {
    events += batch->events;
    if (events > kCapacity) return std::max(now, batch->taken);
  }
  return now;
}

}  // namespace troop::android
