#include "emulator/android/log_follower.h"

#include <utility>

namespace troop::android {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

LogFollower::LogFollower(Reactor& reactor, std::string package, Listener listener)
    : reactor_(reactor),
      listener_(std::move(listener)),
      watch_(std::move(package)),
      due_timer_(reactor),
      kill_timer_(reactor) {}

void LogFollower::Follow(Socket log) {
  const auto feed = [this](std::string_view bytes) {
    const Clock::time_point now = Clock::now();
    const std::size_t consumed = watch_.Feed(bytes, now);
    Deliver(now);
    return consumed;
  };
  stream_.emplace(reactor_, log.Release(), feed, listener_.on_end);
}

void LogFollower::BeforeKill(std::function<void()> kill) {
  kill_ = std::move(kill);
  if (!watch_.Due()) return Kill();
  // An app that crashes in a loop always has a report under way.
  kill_timer_.After(20s, [this] { Kill(); });
}

std::vector<Fault> LogFollower::TakeUnfinished() { return watch_.Take(Clock::now() + 1h); }

void LogFollower::Deliver(FaultWatch::Time now) {
  for (Fault& fault : watch_.Take(now)) listener_.on_fault(std::move(fault));
  if (const auto due = watch_.Due()) {
    due_timer_.After(*due - now, [this] { Deliver(Clock::now()); });
  } else if (kill_) {
    Kill();
  }
}

void LogFollower::Kill() {
  kill_timer_.Cancel();
  watch_.ExpectKill(Clock::now());
  std::exchange(kill_, nullptr)();
}

}  // namespace troop::android
