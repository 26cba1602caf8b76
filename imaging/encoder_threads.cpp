#include "imaging/encoder_threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

namespace troop {
namespace {

// A third of a normal thread's share of a busy core: actions go first, yet no cut starves.
constexpr int kNiceness = 5;

struct Pool {
  // Two even on one core, so that a slow receiver of a clip does not stop every ring.
  int threads = tbb::info::default_concurrency() < 2 ? 2 : tbb::info::default_concurrency();
  // TBB keeps one place for a calling thread, but ours never join in.
  tbb::global_control allowance{tbb::global_control::max_allowed_parallelism,
                                static_cast<std::size_t>(threads) + 1};
  tbb::task_arena arena{threads, /*reserved_for_masters=*/0};
};

}  // namespace

void RunOnEncoderThread(EncoderTask& task) {
  static Pool& pool = *new Pool;  // never destroyed: its threads may outlast main
  pool.arena.enqueue([&task] {
    [[maybe_unused]] thread_local const int niceness = nice(kNiceness);  // per thread on Linux
    task.Run();
  });
}

}  // namespace troop
