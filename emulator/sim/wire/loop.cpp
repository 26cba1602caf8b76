#include "emulator/sim/wire/loop.h"

#include <array>
#include <csignal>
#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <sys/timerfd.h>

#include "emulator/sim/wire/link.h"

namespace troop::sim {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using asio::ip::tcp;
using Error = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<tcp, Executor>;

// Timers that fall within one of these share a wake-up.
using Tick = std::chrono::milliseconds;

tcp::endpoint Loopback(int port) {
  return {asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(port)};
}

}  // namespace

struct Loop::Impl {
  void Turn(const Task& task);
  void ArmAlarm();
  void AwaitAlarm();

  Clock clock;
  std::mutex mutex;
  asio::io_context io;
  asio::basic_signal_set<Executor> signals{io, SIGINT, SIGTERM};
  // Unlike Asio's timers, another thread can move this one without waking the loop.
  asio::posix::basic_stream_descriptor<Executor> alarm{
      io, timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
  std::uint64_t expirations = 0;
  std::optional<Time> armed;
  std::vector<std::shared_ptr<Connection>> unflushed;
};

class Loop::Connection : public Link, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Impl& loop, Socket socket) : loop_(loop), socket_(std::move(socket)) {}

  void Start(const Acceptor& acceptor) {
    Error error;
    if (socket_.set_option(tcp::no_delay(true), error) || socket_.non_blocking(true, error)) return;
    service_ = acceptor(*this);
    Read();
  }

  void Flush() {
    Error error;
    unsent.erase(0, socket_.write_some(asio::buffer(unsent), error));
    if (closing || (error && error != asio::error::would_block)) return Drop();
    if (unsent.empty()) {
      flushing_ = false;
      return;
    }
    socket_.async_wait(Socket::wait_write, [self = shared_from_this()](Error) {
      self->loop_.Turn([&self] { self->Flush(); });
    });
  }

  void Drop() {
    closing = flushing_ = true;
    service_.reset();
    Error error;
    std::ignore = socket_.close(error);
  }

 private:
  void FlushSoon() override {
    if (!std::exchange(flushing_, true)) loop_.unflushed.push_back(shared_from_this());
  }

  void Read() {
    socket_.async_read_some(asio::buffer(received_),
                            [self = shared_from_this()](Error error, std::size_t size) {
                              self->loop_.Turn([&] { self->OnRead(error, size); });
                            });
  }

  void OnRead(Error error, std::size_t size) {
    if (error || !service_) return Drop();
    Feed(*service_, {received_.data(), size});
    Read();
  }

  Impl& loop_;
  Socket socket_;
  std::array<char, 64 << 10> received_;
  bool flushing_ = false;
  std::unique_ptr<Service> service_;
};

class Loop::Listener : public std::enable_shared_from_this<Listener> {
 public:
  Listener(Impl& loop, int port, Acceptor acceptor)
      : loop_(loop),
        socket_(loop.io, Loopback(port)),
        acceptor_(std::move(acceptor)),
        retry_(loop.clock) {}

  ~Listener() {
    for (const auto& weak : connections_) {
      if (const auto connection = weak.lock()) connection->Drop();
    }
  }

  void Accept() {
    socket_.async_accept([&loop = loop_, weak = weak_from_this()](Error error, Socket socket) {
      loop.Turn([&] {
        if (const auto self = weak.lock()) self->OnAccept(error, std::move(socket));
      });
    });
  }

 private:
  void OnAccept(Error error, Socket socket) {
    if (error) return retry_.After(100ms, [this] { Accept(); });  // out of descriptors, most likely
    std::erase_if(connections_, [](const auto& weak) { return weak.expired(); });
    const auto connection = std::make_shared<Connection>(loop_, std::move(socket));
    connections_.push_back(connection);
    connection->Start(acceptor_);
    Accept();
  }

  Impl& loop_;
  asio::basic_socket_acceptor<tcp, Executor> socket_;
  Acceptor acceptor_;
  Timers retry_;
  std::vector<std::weak_ptr<Connection>> connections_;
};

void Loop::Impl::Turn(const Task& task) {
  const std::scoped_lock lock(mutex);
  clock.AdvanceTo(std::chrono::steady_clock::now());
  task();
  for (clock.AdvanceTo(clock.now()); !unflushed.empty(); clock.AdvanceTo(clock.now())) {
    for (const auto& connection : std::exchange(unflushed, {})) connection->Flush();
  }
  ArmAlarm();
}

void Loop::Impl::ArmAlarm() {
  const std::optional<Time> due = clock.NextDue();
  if (!due) return;
  const Time tick = std::chrono::ceil<Tick>(*due);
  if (armed && *armed > clock.now() && *armed <= tick) return;
  armed = tick;
  const Duration when = tick.time_since_epoch();
  const itimerspec setting = {.it_value = {.tv_sec = when / 1s, .tv_nsec = when % 1s / 1ns}};
  timerfd_settime(alarm.native_handle(), TFD_TIMER_ABSTIME, &setting, nullptr);
}

void Loop::Impl::AwaitAlarm() {
  alarm.async_read_some(asio::buffer(&expirations, sizeof expirations), [this](Error, std::size_t) {
    Turn([] {});
    AwaitAlarm();
  });
}

Loop::Loop() : impl_(std::make_unique<Impl>()) {}
Loop::~Loop() = default;

Clock& Loop::clock() { return impl_->clock; }

void Loop::Turn(const Task& task) { impl_->Turn(task); }

std::shared_ptr<void> Loop::Listen(int port, Acceptor acceptor) try {
  auto listener = std::make_shared<Listener>(*impl_, port, std::move(acceptor));
  listener->Accept();
  return listener;
} catch (const boost::system::system_error& error) {
  throw std::system_error(error.code(), "cannot listen on port " + std::to_string(port));
}

void Loop::Tell(int port, std::string message) {
  const auto socket = std::make_shared<Socket>(impl_->io);
  socket->async_connect(Loopback(port), [socket, message = std::move(message)](Error error) {
    if (!error) socket->write_some(asio::buffer(message), error);
  });
}

void Loop::Run() {
  impl_->signals.async_wait([this](Error, int) { Stop(); });
  impl_->AwaitAlarm();
  impl_->io.run();
}

void Loop::Stop() { impl_->io.stop(); }

}  // namespace troop::sim
