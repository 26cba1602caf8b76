#include "harness/chores.h"

#include <tuple>
#include <utility>

#include <pthread.h>
#include <unistd.h>

namespace troop {

Chores::Chores(const char* thread_name, int niceness)
    : thread_([this, thread_name, niceness] {
        pthread_setname_np(pthread_self(), thread_name);
        std::ignore = nice(niceness);  // on Linux, for this thread alone
        while (AwaitWork()) DoNext();
      }) {}

void Chores::Finish() {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(finishing_, true)) return;
    changed_.notify_one();
  }
  thread_.join();
  while (DoNext()) continue;
}

void Chores::Push(std::deque<Chore>& queue, Chore chore) {
  const std::scoped_lock lock(mutex_);
  queue.push_back(std::move(chore));
  changed_.notify_one();
}

bool Chores::AwaitWork() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return finishing_ || !queue_.empty() || !idle_queue_.empty(); });
  return !finishing_;
}

bool Chores::DoNext() {
  std::unique_lock lock(mutex_);
  auto& queue = queue_.empty() ? idle_queue_ : queue_;
  if (queue.empty()) return false;
  const Chore chore = std::move(queue.front());
  queue.pop_front();
  lock.unlock();
  chore();
  return true;
}

}  // namespace troop
