#include "emulator/sim/model/clock.h"

#include <algorithm>
#include <utility>

namespace troop::sim {

void Clock::AdvanceTo(Time time) {
  for (auto due = NextDue(); due && *due <= time; due = NextDue()) {
    now_ = std::max(now_, *due);
    entries_.extract(entries_.begin()).mapped().task();
  }
  now_ = std::max(now_, time);
}

std::optional<Time> Clock::NextDue() {
  while (!entries_.empty() && entries_.begin()->second.owner.expired()) {
    entries_.erase(entries_.begin());
  }
  if (entries_.empty()) return std::nullopt;
  return entries_.begin()->first;
}

void Timers::After(Duration delay, Task task) {
  if (!alive_) alive_ = std::make_shared<char>();
  clock_.entries_.emplace(clock_.now() + delay, Clock::Entry{alive_, std::move(task)});
}

void Timers::Every(Duration period, Task task) {
  After(period, [this, period, task = std::move(task)] {
    Every(period, task);
    task();
  });
}

}  // namespace troop::sim
