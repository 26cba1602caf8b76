#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <queue>
#include <thread>

#include <benchmark/benchmark.h>

#include "harness/scheduler.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

// The usual design: one lock around a queue of events and a heap of deadlines.
class MutexScheduler {
 public:
  explicit MutexScheduler(int /*workers*/) {}

  void Add(Actor& actor) { actors_.push_back(&actor); }
  void Start() {
    thread_ = std::thread([this] { Work(); });
  }

  void Stop() {
    Post(kStop, {});
    thread_.join();
  }

  void Post(int address, DeviceEvent event) {
    {
      const std::scoped_lock lock(mutex_);
      events_.emplace_back(address, std::move(event));
    }
    posted_.notify_one();
  }

 private:
  static constexpr int kStop = -1;
  using Deadline = std::pair<Time, int>;

  void Work() {
    std::vector<Time> wanted(actors_.size(), kNever);
    const auto advance = [&](int address) {
      wanted[address] = actors_[address]->Advance(std::chrono::steady_clock::now());
      deadlines_.emplace(wanted[address], address);
    };
    while (true) {
      std::unique_lock lock(mutex_);
      const Time next = deadlines_.empty() ? kNever : deadlines_.top().first;
      if (!posted_.wait_until(lock, next, [&] { return !events_.empty(); })) {
        lock.unlock();
        const int address = deadlines_.top().second;
        deadlines_.pop();
        if (wanted[address] == next) advance(address);
        continue;
      }
      auto [address, event] = std::move(events_.front());
      events_.pop_front();
      lock.unlock();
      if (address == kStop) return;
      actors_[address]->Receive(std::move(event), std::chrono::steady_clock::now());
      advance(address);
    }
  }

  std::vector<Actor*> actors_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::pair<int, DeviceEvent>> events_;
  std::priority_queue<Deadline, std::vector<Deadline>, std::greater<>> deadlines_;
  std::thread thread_;
};

// Like a lane, it moves its deadline with each event.
class Counter : public Actor {
 public:
  explicit Counter(std::atomic<std::int64_t>& outstanding) : outstanding_(outstanding) {}

  void Receive(DeviceEvent /*event*/, Time /*now*/) override {
    if (--outstanding_ == 0) outstanding_.notify_one();
  }
  Time Advance(Time now) override { return now + 50ms; }

 private:
  std::atomic<std::int64_t>& outstanding_;
};

// Posts a burst of events to 128 lanes, and waits until all have been received.
template <typename AnyScheduler>
void Events(benchmark::State& state) {
  constexpr int kLanes = 128;
  const std::int64_t burst = state.range(0);
  std::atomic<std::int64_t> outstanding = 0;
  std::deque<Counter> lanes;
  AnyScheduler scheduler(1);
  for (int i = 0; i < kLanes; ++i) scheduler.Add(lanes.emplace_back(outstanding));
  scheduler.Start();

  int address = 0;
  while (state.KeepRunningBatch(burst)) {
    outstanding = burst;
    for (int i = 0; i < burst; ++i) scheduler.Post(address = (address + 1) % kLanes, ActionDone{});
    for (std::int64_t left = outstanding; left > 0; left = outstanding) outstanding.wait(left);
  }
  scheduler.Stop();
}

void Bursts(benchmark::internal::Benchmark* cases) {
  cases->ArgName("burst")->Arg(1)->Arg(128)->Arg(4'096)->MeasureProcessCPUTime()->UseRealTime();
}

BENCHMARK(Events<Scheduler>)->Apply(Bursts);
BENCHMARK(Events<MutexScheduler>)->Apply(Bursts);

}  // namespace
}  // namespace troop
