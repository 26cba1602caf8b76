#include "emulator/reactor.h"

#include <csignal>
#include <cstring>
#include <future>
#include <string>
#include <thread>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <pthread.h>

namespace troop {

namespace asio = boost::asio;
using boost::system::error_code;

struct Reactor::Impl {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
  std::jthread thread{[this] {
    pthread_setname_np(pthread_self(), "reactor");
    // Then a write to a peer that has gone is an error, not the end of the process.
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    context.run();
  }};
};

Reactor::Reactor() : impl_(std::make_unique<Impl>()) {}

Reactor::~Reactor() { impl_->context.stop(); }

void Reactor::Post(std::function<void()> task) { asio::post(impl_->context, std::move(task)); }

void Reactor::Call(const std::function<void()>& task) {
  const auto packaged = std::make_shared<std::packaged_task<void()>>(task);
  std::future<void> done = packaged->get_future();
  Post([packaged] { (*packaged)(); });
  done.get();
}

class Stream::Impl : public std::enable_shared_from_this<Impl> {
 public:
  Impl(asio::io_context& context, int descriptor, OnBytes on_bytes, OnClose on_close)
      : descriptor_(context.get_executor(), descriptor),
        on_bytes_(std::move(on_bytes)),
        on_close_(std::move(on_close)) {}

  void Receive() {
    if (!on_bytes_ || !descriptor_.is_open()) return;
    if (held_ == input_.size()) {
      if (held_ >= kMaxBuffer) return Fail("the other side sent an oversized message");
      input_.resize(std::max(kFirstBuffer, held_ * 2));
    }
    descriptor_.async_read_some(
        asio::buffer(input_) + held_,
        [self = shared_from_this()](error_code error, std::size_t n) { self->Received(error, n); });
  }

  void Write(std::string_view bytes) {
    if (queued_.size() >= kMaxBuffer) return Fail("the other side stopped reading");
    queued_ += bytes;
    if (std::exchange(flushing_, true)) return;
    asio::post(descriptor_.get_executor(), [self = shared_from_this()] { self->Flush(); });
  }

  int descriptor() { return descriptor_.native_handle(); }

  void Close() {
    error_code ignored;
    std::ignore = descriptor_.close(ignored);
  }

 private:
  static constexpr std::size_t kFirstBuffer = 32 << 10;
  static constexpr std::size_t kMaxBuffer = 128 << 20;

  void Received(error_code error, std::size_t count) {
    if (!descriptor_.is_open()) return;
    if (error) return Fail(error.message());
    held_ += count;
    try {
      const std::size_t consumed = on_bytes_({input_.data(), held_});
      held_ -= consumed;
      if (consumed > 0) std::memmove(input_.data(), input_.data() + consumed, held_);
    } catch (const std::exception& failure) {
      return Fail(failure.what());
    }
    Receive();
  }

  void Flush() {
    flushing_ = !queued_.empty() && descriptor_.is_open();
    if (!flushing_) return;
    output_.swap(queued_);
    queued_.clear();
    asio::async_write(descriptor_, asio::buffer(output_),
                      [self = shared_from_this()](error_code error, std::size_t) {
                        error ? self->Fail(error.message()) : self->Flush();
                      });
  }

  void Fail(std::string_view reason) {
    if (!descriptor_.is_open()) return;
    Close();
    if (on_close_) on_close_(reason);
  }

  asio::posix::basic_stream_descriptor<asio::io_context::executor_type> descriptor_;
  OnBytes on_bytes_;
  OnClose on_close_;
  std::string input_;
  std::size_t held_ = 0;
  std::string queued_;
  std::string output_;
  bool flushing_ = false;
};

Stream::Stream(Reactor& reactor, int descriptor, OnBytes on_bytes, OnClose on_close)
    : impl_(std::make_shared<Impl>(reactor.impl_->context, descriptor, std::move(on_bytes),
                                   std::move(on_close))) {
  impl_->Receive();
}

Stream::~Stream() { impl_->Close(); }

void Stream::Write(std::string_view bytes) {
  const auto alive = impl_;  // a failed write may destroy this stream
  alive->Write(bytes);
}

int Stream::descriptor() const { return impl_->descriptor(); }

struct Timer::Impl {
  explicit Impl(asio::io_context& context) : timer(context) {}

  asio::steady_timer timer;
  // Asio cannot cancel a wait that has already expired, so each one checks that it is the newest.
  std::uint64_t generation = 0;
};

Timer::Timer(Reactor& reactor) : impl_(std::make_shared<Impl>(reactor.impl_->context)) {}

Timer::~Timer() { Cancel(); }

void Timer::After(std::chrono::steady_clock::duration delay, std::function<void()> task) {
  impl_->timer.expires_after(delay);
  impl_->timer.async_wait(
      [impl = impl_, mine = ++impl_->generation, task = std::move(task)](error_code) {
        if (impl->generation == mine) task();
      });
}

void Timer::Cancel() {
  ++impl_->generation;
  impl_->timer.cancel();
}

}  // namespace troop
