#include "harness/scheduler.h"

#include <atomic>
#include <deque>
#include <latch>
#include <mutex>
#include <thread>

#include <gtest/gtest.h>

#include "harness/histogram.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

// Keeps the tickets that it receives, without a lock: the sanitizer would see two workers in it.
struct Collector : Actor {
  explicit Collector(std::latch& latch) : done(latch) {}

  void Receive(DeviceEvent event, Time /*now*/) override {
    tickets.push_back(std::get<ActionDone>(event).ticket);
    done.count_down();
  }
  Time Advance(Time /*now*/) override { return kNever; }

  std::latch& done;
  std::vector<Ticket> tickets;
};

struct Metronome : Actor {
  Metronome(Duration every, std::size_t count, std::latch& latch)
      : period(every), wanted(count), done(latch) {}

  void Receive(DeviceEvent /*event*/, Time /*now*/) override {}
  Time Advance(Time now) override {
    if (beats.size() == wanted) return kNever;
    beats.push_back(now);
    if (beats.size() < wanted) return now + period;
    done.count_down();
    return kNever;
  }

  Duration period;
  std::size_t wanted;
  std::latch& done;
  std::vector<Time> beats;
};

TEST(Scheduler, DeliversEveryEventInTheOrderPostedAcrossThreads) {
  constexpr int kActors = 5;
  constexpr Ticket kEvents = 20'000;
  std::latch done(kEvents);
  std::deque<Collector> actors;
  Scheduler scheduler(3);
  for (int i = 0; i < kActors; ++i) scheduler.Add(actors.emplace_back(done));
  scheduler.Start();

  std::mutex turn;
  Ticket next = 0;
  const auto post = [&] {
    for (Ticket i = 0; i < kEvents / 4; ++i) {
      const std::scoped_lock lock(turn);
      scheduler.Post(static_cast<int>(next % kActors), ActionDone{next});
      ++next;
    }
  };
  const std::array senders = {std::jthread(post), std::jthread(post), std::jthread(post),
                              std::jthread(post)};
  done.wait();
  scheduler.Stop();
  for (const Collector& actor : actors) {
    EXPECT_EQ(actor.tickets.size(), kEvents / kActors);
    EXPECT_TRUE(std::ranges::is_sorted(actor.tickets));
  }
}

TEST(Scheduler, NeverRunsADeadlineEarly) {
  std::latch done(2);
  Metronome quick(3ms, 20, done);
  Metronome slow(11ms, 6, done);
  Scheduler scheduler(1);
  scheduler.Add(quick);
  scheduler.Add(slow);
  scheduler.Start();
  done.wait();
  scheduler.Stop();
  for (const Metronome* actor : {&quick, &slow}) {
    for (std::size_t i = 1; i < actor->beats.size(); ++i) {
      EXPECT_GE(actor->beats[i] - actor->beats[i - 1], actor->period);
    }
  }
}

TEST(Scheduler, JumpsAVirtualClockToEachDeadline) {
  std::latch done(1);
  Metronome hourly(1h, 25, done);
  Scheduler scheduler(1, Scheduler::Clock::kVirtual);
  scheduler.Add(hourly);
  scheduler.Start();
  done.wait();
  scheduler.Stop();
  EXPECT_EQ(hourly.beats.back() - hourly.beats.front(), 24h);
}

TEST(Histogram, GivesQuantilesToWithinItsPrecision) {
  Histogram odd;
  Histogram even;
  EXPECT_EQ(odd.Quantile(0.5), 0s);
  for (int i = 1; i <= 1'000; ++i) (i % 2 == 0 ? even : odd).Add(i * 1ms);
  odd += even;
  EXPECT_NEAR(odd.Quantile(0.5) / 1.0ms, 500, 37);
  EXPECT_NEAR(odd.Quantile(0.99) / 1.0ms, 990, 72);
  EXPECT_EQ(odd.total(), 500'500ms);
}

}  // namespace
}  // namespace troop
