#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string_view>

namespace troop {

// One thread that serves the sockets, pipes and timers of many devices. Callbacks run on it and
// must not block. This header keeps Asio out of the code that uses it.
class Reactor {
 public:
  Reactor();
  ~Reactor();  // its streams and timers must be gone

  // Any thread may call. Tasks run in the order posted.
  void Post(std::function<void()> task);

  // Posts a task and waits for it. For set-up and tear-down, from another thread.
  void Call(const std::function<void()>& task);

 private:
  friend class Stream;
  friend class Timer;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// A socket or one end of a pipe. Made, used and destroyed on the reactor's thread, even from
// inside its own callbacks; none runs afterwards.
class Stream {
 public:
  // Gets every byte that it has not yet consumed, and returns how many it consumes now. An
  // exception closes the stream.
  using OnBytes = std::function<std::size_t(std::string_view bytes)>;
  using OnClose = std::function<void(std::string_view reason)>;

  // Takes over `descriptor`. Without `on_bytes` the stream only writes.
  Stream(Reactor& reactor, int descriptor, OnBytes on_bytes, OnClose on_close);
  ~Stream();

  // Whatever one callback or task writes leaves in one system call.
  void Write(std::string_view bytes);

  int descriptor() const;  // for socket options

 private:
  class Impl;
  std::shared_ptr<Impl> impl_;
};

// One deadline at a time, under the same rules as a Stream.
class Timer {
 public:
  explicit Timer(Reactor& reactor);
  ~Timer();

  // Replaces the deadline that was set before.
  void After(std::chrono::steady_clock::duration delay, std::function<void()> task);
  void Cancel();

 private:
  struct Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace troop
