#include "harness/metrics/server.h"

#include <cstring>

#include <fmt/format.h>
#include <microhttpd.h>
#include <netdb.h>
#include <re2/re2.h>
#include <unistd.h>

#include "emulator/error.h"
#include "emulator/text.h"
#include "harness/metrics/exposition.h"

namespace troop::metrics {
namespace {

constexpr int kLastPort = 65'535;
constexpr unsigned kMaxClients = 256;
constexpr unsigned kMaxClientsOfAHost = 64;
constexpr unsigned kIdleSeconds = 30;

[[noreturn]] void Refuse(const Address& address, std::string_view reason) {
  throw BadInput(fmt::format("cannot serve metrics on {}:{}: {}; choose another --metrics",
                             address.host, address.port, reason));
}

auto Resolve(const Address& address) {
  const std::string& host = address.host;
  const std::string bare = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  const addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error = getaddrinfo(bare.c_str(), std::to_string(address.port).c_str(), &hints, &found);
  if (error != 0) Refuse(address, gai_strerror(error));
  return std::unique_ptr<addrinfo, void (*)(addrinfo*)>(found, freeaddrinfo);
}

// Returns the socket, and fills in a port that was left free. libmicrohttpd could bind by itself,
// but it does not say why it failed.
int Listen(Address& address) {
  const auto place = Resolve(address);
  const int listener = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const int on = 1;  // a killed run's connections may still linger
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(listener, place->ai_addr, place->ai_addrlen) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, place->ai_addr, &place->ai_addrlen) != 0) {
    const int error = errno;
    close(listener);
    Refuse(address, std::strerror(error));
  }
  // IPv6 keeps its port in the same place.
  address.port = ntohs(reinterpret_cast<const sockaddr_in*>(place->ai_addr)->sin_port);
  return listener;
}

MHD_Result Reply(MHD_Connection* connection, unsigned status, std::string text) {
  MHD_Response* response =
      MHD_create_response_from_buffer(text.size(), text.data(), MHD_RESPMEM_MUST_COPY);
  if (response == nullptr) return MHD_NO;
  MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, kContentType);
  MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
  const MHD_Result result = MHD_queue_response(connection, status, response);
  MHD_destroy_response(response);
  return result;
}

// It answers on the headers alone, so no request's body is ever read.
MHD_Result Answer(void* server, MHD_Connection* connection, const char* path, const char* method,
                  const char* /*version*/, const char* /*upload*/, std::size_t* /*upload_size*/,
                  void** /*state*/) try {
  using namespace std::string_view_literals;
  // On Linux, for this thread alone: a flood of scrapes delays no action.
  [[maybe_unused]] thread_local const int niceness = nice(10);
  if (path != "/metrics"sv) return Reply(connection, MHD_HTTP_NOT_FOUND, "See /metrics\n");
  if (method != "GET"sv && method != "HEAD"sv) {
    return Reply(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET\n");
  }
  return Reply(connection, MHD_HTTP_OK, static_cast<const Server*>(server)->Page());
} catch (const std::exception& error) {
  return Reply(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, error.what());
}

}  // namespace

Address ParseAddress(std::string_view text) {
  static const RE2 kAddress(R"((?:([\w.-]+|\[[\w:.%]+\]):)?(\d{1,5}))");
  Address address;
  if (!RE2::FullMatch(text, kAddress, &address.host, &address.port) || address.port > kLastPort) {
    throw BadInput(fmt::format("--metrics takes [HOST:]PORT, such as 9464 or 0.0.0.0:9464, not {}",
                               Printable(text)));
  }
  if (address.host.empty()) address.host = "127.0.0.1";
  return address;
}

Server::Server(std::string_view address) : daemon_(nullptr, MHD_stop_daemon) {
  Address bound = ParseAddress(address);
  const int listener = Listen(bound);
  url_ = fmt::format("http://{}:{}/metrics", bound.host, bound.port);
  daemon_.reset(MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr, nullptr,
                                 Answer, this,                                            //
                                 MHD_OPTION_LISTEN_SOCKET, listener,                      //
                                 MHD_OPTION_CONNECTION_LIMIT, kMaxClients,                //
                                 MHD_OPTION_PER_IP_CONNECTION_LIMIT, kMaxClientsOfAHost,  //
                                 MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds, MHD_OPTION_END));
  if (!daemon_) throw std::runtime_error("cannot start the metrics server");
}

void Server::Publish(const Summary& summary) {
  auto copy = std::make_shared<const Summary>(summary);
  const std::scoped_lock lock(mutex_);
  latest_.swap(copy);
}

std::string Server::Page() const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Summary> summary = latest_;
  lock.unlock();
  return (summary ? RunMetrics(*summary) : "") + ProcessMetrics();
}

}  // namespace troop::metrics
