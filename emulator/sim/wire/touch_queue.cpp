#include "emulator/sim/wire/touch_queue.h"

#include <vector>

namespace troop::sim {

constexpr int kQueueSize = 64;
constexpr std::size_t kSlots = 10;

void TouchQueue::Push(const ::android::emulation::control::TouchEvent& message) {
  struct Change {
    int finger;
    Point point;
    bool lands;
    bool lifts;
  };
  std::vector<Change> report;
  int events = 1;  // SYN_REPORT
  for (const auto& touch : message.touches()) {
    const int finger = touch.identifier();
    const bool lifts = touch.pressure() == 0;
    const bool lands = !down_.contains(finger);
    if (lands && (lifts || down_.size() == kSlots)) continue;
    if (lands) down_.insert(finger);
    if (lifts) down_.erase(finger);
    events += lands || lifts ? 5 : 4;  // slot, pressure, x, y, and a tracking id if that changes
    report.push_back({finger, {touch.x(), touch.y()}, lands, lifts});
  }

  const bool fits = Occupy(events);
  for (const auto& [finger, point, lands, lifts] : report) {
    if (lands && !fits) unknown_.insert(finger);
    if (fits && !unknown_.contains(finger)) phone_.Touch(finger, point, !lifts);
    if (lifts) unknown_.erase(finger);
  }
}

bool TouchQueue::Occupy(int events) {
  if (hold_ == Duration::zero()) return true;
  if (occupied_ + events > kQueueSize) return false;
  occupied_ += events;
  timers_.After(hold_, [this, events] { occupied_ -= events; });
  return true;
}

}  // namespace troop::sim
