#include "tests/emulator/android/scripted_server.h"

#include <array>
#include <system_error>

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "emulator/android/socket.h"

namespace troop::android {

ScriptedServer::ScriptedServer(std::vector<std::string> replies)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), port_(FreePort()) {
  const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}};
  if (bind(listener_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener_, SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot listen");
  }
  thread_ = std::jthread([this, replies = std::move(replies)] { Serve(replies); });
}

ScriptedServer::~ScriptedServer() {
  Finish();
  close(listener_);
}

std::vector<std::string> ScriptedServer::Finish() {
  shutdown(listener_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  return heard_;
}

void ScriptedServer::Serve(const std::vector<std::string>& replies) {
  for (const std::string& reply : replies) {
    const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    if (client < 0) return;
    send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
    shutdown(client, SHUT_WR);
    std::string& heard = heard_.emplace_back();
    std::array<char, 4096> block{};
    for (ssize_t count = 0; (count = read(client, block.data(), block.size())) > 0;) {
      heard.append(block.data(), count);
    }
    close(client);
  }
}

std::string AdbOkay(const std::string& text) {
  return fmt::format("OKAY{:04x}{}", text.size(), text);
}

}  // namespace troop::android
