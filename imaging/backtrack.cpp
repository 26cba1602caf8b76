#include "imaging/backtrack.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include <xxhash.h>

#ifdef __x86_64__
#include <xxh_x86dispatch.h>  // makes XXH3 use the widest vectors that this processor has
#endif

#include "imaging/backlog.h"
#include "imaging/compressor.h"
#include "imaging/encoder_threads.h"
#include "imaging/ring.h"

namespace troop {
namespace {

struct Fingerprint {
  Size size;
  std::uint64_t hash = 0;
  bool operator==(const Fingerprint&) const = default;
};

// Puts frames that differ from the one before into a ring. One thread at a time may call.
class Recorder {
 public:
  explicit Recorder(Backtrack::Limits limits) : ring_(limits) {}

  void Do(Backlog::Job& job) {
    ring_.Add(CompressIfChanged(std::exchange(job.frame, {})), job.steps);
  }

  const Ring& ring() const { return ring_; }
  Backtrack::Counts counts() const { return counts_; }

 private:
  std::optional<Packet> CompressIfChanged(const Frame& frame) {
    if (!frame.bytes) return std::nullopt;
    const Fingerprint print{frame.size, XXH3_64bits(frame.bytes->data(), frame.bytes->size())};
    if (print == newest_) return std::nullopt;

    thread_local Compressor compressor;
    std::optional<Packet> packet = compressor.Compress(frame);
    if (packet) newest_ = print;
    ++(packet ? counts_.encoded : counts_.unreadable);
    return packet;
  }

  Ring ring_;
  std::optional<Fingerprint> newest_;
  Backtrack::Counts counts_;
};

}  // namespace

// Callers fill the backlog under the lock. One task at a time empties it into the recorder, and
// holds the lock only between jobs.
class Backtrack::Impl final : private EncoderTask {
 public:
  explicit Impl(Limits limits) : backlog_(limits.frames_per_second), recorder_(limits) {}

  template <typename Change>
  void Update(Change change) {
    std::unique_lock lock(mutex_);
    change(backlog_);
    if (running_ || !backlog_.HasWork()) return;
    running_ = true;
    lock.unlock();
    RunOnEncoderThread(*this);
  }

  void Drain() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return !running_; });
  }

  Counts counts() const {
    const std::lock_guard lock(mutex_);
    Counts counts = recorded_;
    counts.dropped = backlog_.dropped();
    return counts;
  }

 private:
  // One frame or cut a turn, so that a busy ring cannot keep a thread from the others.
  void Run() override {
    // TBB orders this after the caller that set the flag, but ThreadSanitizer must see it to know.
    running_.load();
    for (bool worked = false; !worked;) {
      Backlog::Job job = Locked([this] { return backlog_.Take(); });
      worked = job.frame.bytes || job.cut;
      recorder_.Do(job);
      Locked([this] { recorded_ = recorder_.counts(); });
      if (job.cut) job.cut->deliver(recorder_.ring().Cut(job.cut->moment));
    }
    const bool more = Locked([this] {
      running_ = backlog_.HasWork();
      if (!running_) idle_.notify_all();  // under the lock: the waiter may destroy this
      return running_.load();
    });
    if (more) RunOnEncoderThread(*this);
  }

  template <typename Action>
  std::invoke_result_t<Action> Locked(Action action) {
    const std::lock_guard lock(mutex_);
    return action();
  }

  mutable std::mutex mutex_;
  std::condition_variable idle_;
  Backlog backlog_;
  std::atomic<bool> running_ = false;  // a task is queued or at work
  Counts recorded_;

  Recorder recorder_;  // the task's own
};

Backtrack::Backtrack(Limits limits) : impl_(std::make_unique<Impl>(limits)) {}

Backtrack::~Backtrack() { Drain(); }

void Backtrack::Show(Frame frame) {
  impl_->Update([&](Backlog& backlog) { frame = backlog.Show(std::move(frame)); });
}

void Backtrack::Mark(std::uint64_t step) {
  impl_->Update([&](Backlog& backlog) { backlog.Mark(step, Backlog::Clock::now()); });
}

void Backtrack::Cut(std::uint64_t step, std::function<void(Clip)> deliver) {
  impl_->Update([&](Backlog& backlog) { backlog.Cut(step, std::move(deliver)); });
}

void Backtrack::Drain() { impl_->Drain(); }

Backtrack::Counts Backtrack::counts() const { return impl_->counts(); }

}  // namespace troop
