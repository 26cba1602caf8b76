// When the sequencer lets touches go. A busy machine can only make the gaps longer.

#include "emulator/android/sequencer.h"

#include <future>
#include <random>
#include <thread>

#include <gmock/gmock.h>

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Sent {
  Clock::time_point time;
  TouchStep step;
};

class FakeTouchscreen : public TouchInput {
 public:
  explicit FakeTouchscreen(std::function<void(const TouchStep&)> on_step)
      : on_step_(std::move(on_step)) {}

  Size panel() const override { return {100, 100}; }
  bool idle() const override { return true; }
  void Send(std::span<const TouchStep> steps, Display /*display*/) override {
    std::ranges::for_each(steps, on_step_);
  }

 private:
  std::function<void(const TouchStep&)> on_step_;
};

class SilentGuest : public Guest {
 public:
  bool counts_releases() const override { return true; }
  void Read(std::uint32_t /*barrier*/, OnAnswer /*on_answer*/) override {}
  void Type(std::uint32_t /*barrier*/, const Action& /*action*/, OnAnswer /*on_answer*/) override {}
  void Ping(std::uint32_t /*barrier*/, OnAnswer /*on_answer*/) override {}
};

// Performs all of `burst` at once, and then holds the reactor up for `stall`.
std::vector<Sent> Play(const std::vector<Action>& burst, Clock::duration stall = {}) {
  std::size_t steps = 0;
  for (const Action& action : burst) steps += PlanGesture(action).size();
  std::vector<Sent> sent;
  std::promise<void> all_sent;
  const auto record = [&](const TouchStep& step) {
    sent.push_back({Clock::now(), step});
    if (sent.size() == steps) all_sent.set_value();
  };

  Reactor reactor;
  std::optional<Sequencer> sequencer;
  reactor.Call([&] {
    sequencer.emplace(reactor, std::make_unique<FakeTouchscreen>(record), Sequencer::Listener{});
    sequencer->SetGuest(std::make_unique<SilentGuest>());
    for (Ticket ticket = 0; const Action& action : burst) sequencer->Perform(++ticket, action);
    std::this_thread::sleep_for(stall);
  });
  EXPECT_EQ(all_sent.get_future().wait_for(1min), std::future_status::ready);
  reactor.Call([&] { sequencer.reset(); });
  return sent;
}

// The most events that a guest would find waiting, had it not run for `absence`.
std::size_t LongestQueue(const std::vector<Sent>& sent, Clock::duration absence) {
  std::size_t longest = 0;
  for (auto first = sent.begin(); first != sent.end(); ++first) {
    std::size_t events = 0;
    for (auto next = first; next != sent.end() && next->time - first->time < absence; ++next) {
      events += 5 * next->step.fingers.size() + 1;
    }
    longest = std::max(longest, events);
  }
  return longest;
}

const Stroke kStroke{{1, 1}, {50, 50}};
const Action kTap{.kind = ActionKind::kTap, .strokes = {kStroke}};

Action Pinch(std::chrono::milliseconds duration) {
  return {.kind = ActionKind::kPinch, .strokes = {kStroke, kStroke}, .duration = duration};
}

TEST(Sequencer, KeepsABurstWithinTheTouchscreensQueue) {
  EXPECT_LE(LongestQueue(Play(std::vector(16, kTap)), 30ms), 64);
  for (unsigned seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    std::vector<Action> burst(16, kTap);
    for (Action& action : burst) {
      if (random() % 4 == 0) action = Pinch(random() % 3 * 20ms);
    }
    EXPECT_LE(LongestQueue(Play(burst), 30ms), 64) << seed;
  }
}

TEST(Sequencer, DoesNotRushTheRestOfAGestureAfterAStall) {
  EXPECT_LE(LongestQueue(Play({Pinch(300ms)}, 300ms), 30ms), 64);
}

TEST(TouchBacklog, HoldsBackOnlyWhatMightNotFit) {
  const std::vector<TouchStep> tap = PlanGesture(kTap);
  const Clock::time_point start;
  TouchBacklog backlog;
  for (auto now = start; now < start + 5ms; now += 1ms) {
    EXPECT_EQ(backlog.RoomFor(tap, now), now);
    backlog.Add(tap, now);
  }
  EXPECT_EQ(backlog.RoomFor(tap, start + 5ms), start + 30ms);
  EXPECT_EQ(backlog.RoomFor(PlanGesture(Pinch(1s)), start + 5ms), start + 34ms);
  EXPECT_EQ(backlog.RoomFor(tap, start + 1s), start + 1s);
  backlog.Clear();
  EXPECT_EQ(backlog.RoomFor(PlanGesture(Pinch(1s)), start + 5ms), start + 5ms);
}

}  // namespace
}  // namespace troop::android
