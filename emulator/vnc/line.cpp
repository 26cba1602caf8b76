#include "emulator/vnc/line.h"

#include <csignal>
#include <cstring>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "emulator/patience.h"
#include "imaging/owned.h"

namespace troop::vnc {
namespace {

using std::chrono::milliseconds;

// Returns 0, or the error.
int Dial(int descriptor, const addrinfo& address, milliseconds patience,
         const std::stop_token& stop) {
  if (connect(descriptor, address.ai_addr, address.ai_addrlen) == 0) return 0;
  if (errno != EINPROGRESS) return errno;

  const std::stop_callback wake(stop, [=] { shutdown(descriptor, SHUT_RDWR); });
  pollfd watched{.fd = descriptor, .events = POLLOUT};
  if (poll(&watched, 1, static_cast<int>(patience.count())) <= 0) return ETIMEDOUT;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

int Connect(const Server& server, milliseconds patience, const std::stop_token& stop) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  // The resolver has deadlines of its own.
  const int status =
      getaddrinfo(server.host.c_str(), std::to_string(server.port).c_str(), &hints, &first);
  if (status != 0) {
    throw std::runtime_error(fmt::format("cannot find {}: {}", server.host, gai_strerror(status)));
  }
  const Owned<addrinfo, freeaddrinfo> addresses(first);

  int error = 0;
  for (const addrinfo* address = first; address != nullptr; address = address->ai_next) {
    const int descriptor =
        socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    error = descriptor < 0 ? errno : Dial(descriptor, *address, patience, stop);
    if (error == 0) return descriptor;
    if (descriptor >= 0) close(descriptor);
  }
  throw std::runtime_error(
      fmt::format("cannot connect to a VNC server at {}: {}", server.name(), std::strerror(error)));
}

}  // namespace

Line::Line(const Server& server, milliseconds patience, const std::stop_token& stop)
    : descriptor_(Connect(server, patience, stop)),
      watchdog_([this, patience](const std::stop_token& end) { Watch(end, patience); }) {
  const int on = 1;
  setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  fcntl(descriptor_, F_SETFL, 0);
}

Line::~Line() {
  watchdog_ = {};
  close(descriptor_);
}

void Line::Cut() const { shutdown(descriptor_, SHUT_RDWR); }

// It counts its own ticks, so a pause of troop itself is not held against the server.
void Line::Watch(const std::stop_token& stop, milliseconds patience) {
  constexpr int kTicks = 10;
  while (silent_ticks_++ <= kTicks) {
    if (!Pause(patience / kTicks, stop)) return;
  }
  timed_out_ = true;
  Cut();
}

void IgnoreBrokenPipes() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace troop::vnc
