#include "harness/scheduler.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include <concurrentqueue/blockingconcurrentqueue.h>
#include <pthread.h>

namespace troop {

class Scheduler::Worker {
 public:
  explicit Worker(Clock clock) : clock_(clock) {}

  void Add(Actor& actor) { slots_.push_back({.actor = &actor}); }

  void Start() {
    for (int slot = 0; slot < std::ssize(slots_); ++slot) Touch(slot);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      pthread_setname_np(pthread_self(), "scheduler");
      while (!stop.stop_requested()) {
        AdvanceTouched();
        Collect();
        Deliver();
      }
    });
  }

  void Stop() {
    if (!thread_.joinable()) return;
    thread_.request_stop();
    Send(kNobody, std::nullopt);
    thread_.join();
  }

  void Send(int slot, std::optional<DeviceEvent> event) {
    queue_.enqueue({sent_.fetch_add(1), slot, std::move(event)});
    doorbell_.signal();
  }

 private:
  static constexpr int kNobody = -1;

  struct Message {
    std::uint64_t number = 0;
    int slot = kNobody;
    std::optional<DeviceEvent> event;
  };

  struct Slot {
    Actor* actor = nullptr;
    Time deadline = kNever;
    bool touched = false;
  };

  Time Now() const {
    return clock_ == Clock::kReal ? std::chrono::steady_clock::now() : virtual_now_;
  }

  // Waits for a message or the next deadline, then takes every message that there is.
  void Collect() {
    if (!doorbell_.tryWait()) Sleep();
    doorbell_.tryWaitMany(std::numeric_limits<int>::max());
    // The queue keeps only each sender's order. Once it is empty, the batch holds every message
    // that was posted before any other in it.
    for (Message message; queue_.try_dequeue(message);) batch_.push_back(std::move(message));
    std::ranges::sort(batch_, {}, &Message::number);
  }

  void Sleep() {
    if (deadlines_.empty()) {
      doorbell_.wait();
    } else if (const Time next = deadlines_.begin()->first; clock_ == Clock::kVirtual) {
      virtual_now_ = std::max(virtual_now_, next);
    } else if (const Duration delay = next - Now(); delay > Duration::zero()) {
      doorbell_.wait(std::chrono::ceil<std::chrono::microseconds>(delay).count());
    }
  }

  void Deliver() {
    const Time now = Now();
    for (Message& message : batch_) {
      if (message.slot == kNobody) continue;
      if (message.event) slots_[message.slot].actor->Receive(*std::move(message.event), now);
      Touch(message.slot);
    }
    batch_.clear();
    for (const auto& [deadline, slot] : deadlines_) {
      if (deadline > now) break;
      Touch(slot);
    }
  }

  void Touch(int slot) {
    if (!std::exchange(slots_[slot].touched, true)) touched_.push_back(slot);
  }

  void AdvanceTouched() {
    for (const int index : touched_) {
      Slot& slot = slots_[index];
      slot.touched = false;
      const Time deadline = OnTick(slot.actor->Advance(Now()));
      if (deadline == slot.deadline) continue;
      deadlines_.erase({slot.deadline, index});
      slot.deadline = deadline;
      if (deadline != kNever) deadlines_.emplace(deadline, index);
    }
    touched_.clear();
  }

  static Time OnTick(Time time) {
    if (time == kNever) return time;
    return Time((time.time_since_epoch() + kTick - Duration(1)) / kTick * kTick);
  }

  moodycamel::ConcurrentQueue<Message> queue_;
  // It does not spin, since the emulators need those cycles.
  moodycamel::LightweightSemaphore doorbell_{0, /*maxSpins=*/0};
  std::atomic<std::uint64_t> sent_ = 0;

  // Once it runs, the rest is the worker's alone.
  Clock clock_;
  Time virtual_now_;
  std::vector<Slot> slots_;
  std::vector<Message> batch_;
  std::vector<int> touched_;
  std::set<std::pair<Time, int>> deadlines_;
  std::jthread thread_;
};

Scheduler::Scheduler(int workers, Clock clock) {
  while (std::ssize(workers_) < workers) workers_.push_back(std::make_unique<Worker>(clock));
}

Scheduler::~Scheduler() { Stop(); }

int Scheduler::Add(Actor& actor) {
  workers_[actors_ % workers_.size()]->Add(actor);
  return actors_++;
}

void Scheduler::Start() {
  for (const auto& worker : workers_) worker->Start();
}

void Scheduler::Stop() {
  for (const auto& worker : workers_) worker->Stop();
}

void Scheduler::Post(int address, DeviceEvent event) {
  workers_[address % workers_.size()]->Send(address / workers_.size(), std::move(event));
}

void Scheduler::Wake(int address) {
  workers_[address % workers_.size()]->Send(address / workers_.size(), std::nullopt);
}

}  // namespace troop
