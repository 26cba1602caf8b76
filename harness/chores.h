#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace troop {

// Does work in the background, one piece at a time and in order. Any thread may add to it.
class Chores {
 public:
  using Chore = std::function<void()>;

  // With `niceness`, its thread gives way to the others.
  Chores(const char* thread_name, int niceness);
  ~Chores() { Finish(); }

  void Add(Chore chore) { Push(queue_, std::move(chore)); }
  void AddForIdleTime(Chore chore) { Push(idle_queue_, std::move(chore)); }

  // Does the rest on the caller's thread: on a busy host, a nice one would hardly get a turn.
  void Finish();

 private:
  void Push(std::deque<Chore>& queue, Chore chore);
  bool AwaitWork();  // false once it is to finish
  bool DoNext();     // false if there is none

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Chore> queue_;
  std::deque<Chore> idle_queue_;
  bool finishing_ = false;
  std::thread thread_;
};

}  // namespace troop
