#include "imaging/encoder_threads.h"

#include <algorithm>
#include <atomic>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>
#include <sys/resource.h>

namespace troop {
namespace {

// A third of a normal thread's share of a busy core: actions go first, yet no cut starves.
constexpr int kNiceness = 5;

// Enough for hundreds of devices, and each thread holds an encoder.
constexpr int kMaxThreads = 8;

struct Pool {
  // Fixed here, because workers start each other and inherit it.
  int niceness = getpriority(PRIO_PROCESS, 0) + kNiceness;

  // At least two, so that a slow receiver of a clip holds up no other ring.
  int cores = std::max(2, tbb::info::default_concurrency());
  // One more for `first`, and one that TBB keeps for a calling thread, though ours never join in.
  tbb::global_control allowance{tbb::global_control::max_allowed_parallelism,
                                static_cast<std::size_t>(cores) + 2};

  // A task wakes all of an arena's threads, and each one spins for 0.1 ms before it sleeps again.
  // So one thread takes what it can, and the others wake only while it is busy.
  tbb::task_arena first{1, /*reserved_for_masters=*/0};
  tbb::task_arena others{std::min(cores, kMaxThreads), /*reserved_for_masters=*/0};
  std::atomic_flag first_busy;
};

}  // namespace

void RunOnEncoderThread(EncoderTask& task) {
  static Pool& pool = *new Pool;  // never destroyed: its threads may outlast main
  const bool first = !pool.first_busy.test_and_set();
  (first ? pool.first : pool.others).enqueue([&task, first] {
    // Once for each thread. On Linux, a priority belongs to the thread.
    [[maybe_unused]] thread_local const int lowered = setpriority(PRIO_PROCESS, 0, pool.niceness);
    [[maybe_unused]] thread_local const int named = pthread_setname_np(pthread_self(), "encoder");
    task.Run();
    if (first) pool.first_busy.clear();
  });
}

}  // namespace troop
