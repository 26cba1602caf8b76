#include "tests/testing/web_server.h"

#include <array>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "emulator/text.h"

namespace troop::testing {
namespace {

namespace fs = std::filesystem;

std::string_view ContentType(const fs::path& path) {
  const fs::path extension = path.extension();
  if (extension == ".js") return "text/javascript; charset=utf-8";
  if (extension == ".css") return "text/css";
  if (extension == ".svg") return "image/svg+xml";
  if (extension == ".html" || extension.empty()) return "text/html; charset=utf-8";
  return "application/octet-stream";
}

}  // namespace

class WebServer::Impl {
 public:
  Impl(Pages pages, fs::path folder) : pages_(std::move(pages)), folder_(std::move(folder)) {
    sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(listener_, generic, size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
        getsockname(listener_, generic, &size) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot listen on loopback");
    }
    port_ = ntohs(address.sin_port);
    thread_ = std::thread([this] { Serve(); });
  }

  ~Impl() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    for (const auto& [client, request] : clients_) close(client);
    close(listener_);
  }

  int port() const { return port_; }

  std::vector<std::string> requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  // Browsers open connections that they may never use, so no read may block.
  void Serve() {
    for (;;) {
      std::vector<pollfd> sockets = {{listener_, POLLIN}};
      for (const auto& [client, request] : clients_) sockets.push_back({client, POLLIN});
      poll(sockets.data(), sockets.size(), -1);
      for (const pollfd& socket : sockets) {
        if (socket.revents == 0) continue;
        if (socket.fd != listener_) {
          Receive(socket.fd);
        } else if (const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
                   client >= 0) {
          clients_[client] = "";
        } else {
          return;
        }
      }
    }
  }

  void Receive(int client) {
    std::array<char, 1 << 16> block{};
    const ssize_t count = read(client, block.data(), block.size());
    std::string& request = clients_[client];
    if (count > 0 && std::isupper(request.append(block.data(), count).front()) != 0) {
      if (request.find("\r\n\r\n") == request.npos || !Respond(client, request)) return;
    }
    close(client);
    clients_.erase(client);
  }

  bool Respond(int client, const std::string& request) {
    const std::size_t start = request.find(' ') + 1;
    const std::string target = request.substr(start, request.find(' ', start) - start);
    {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(target);
    }
    const std::string path = target.substr(0, target.find('?'));
    const Page page = Find(path);
    if (page.status == 0) return false;
    const std::string response = fmt::format(
        "HTTP/1.1 {} -\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: close\r\n{}\r\n{}",
        page.status, ContentType(path), page.body.size(), page.headers, page.body);
    send(client, response.data(), response.size(), MSG_NOSIGNAL);
    return true;
  }

  Page Find(const std::string& path) const {
    if (pages_.contains(path)) return pages_.at(path);
    const fs::path file = folder_.string() + path + (path.ends_with('/') ? "index.html" : "");
    if (folder_.empty() || path.find("..") != path.npos || !is_regular_file(file)) {
      return {.body = "Not found", .status = 404};
    }
    return {.body = ReadFile(file)};
  }

  const Pages pages_;
  const fs::path folder_;
  const int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int port_ = 0;
  std::map<int, std::string> clients_;  // each socket's request so far
  mutable std::mutex mutex_;
  std::vector<std::string> requests_;
  std::thread thread_;
};

WebServer::WebServer(Pages pages) : impl_(std::make_unique<Impl>(std::move(pages), "")) {}

WebServer::WebServer(const fs::path& folder) : impl_(std::make_unique<Impl>(Pages{}, folder)) {}

WebServer::~WebServer() = default;

std::string WebServer::Url(std::string_view path) const {
  return fmt::format("http://127.0.0.1:{}{}", impl_->port(), path);
}

std::vector<std::string> WebServer::Requests() const { return impl_->requests(); }

}  // namespace troop::testing
