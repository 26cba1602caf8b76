#include "emulator/vnc/server.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/error.h"
#include "emulator/text.h"
#include "emulator/this_host.h"

namespace troop::vnc {

std::string Server::name() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

Server ParseAddress(std::string_view address) {
  static const RE2 kAddress(R"((?:\[([[:xdigit:]:.]+(?:%\w+)?)\]|([\w.-]*))(::?)(\d{1,5}))");
  constexpr int kDisplays = 100;
  constexpr int kFirstDisplayPort = 5'900;
  constexpr int kLastPort = 65'535;

  std::string ipv6;
  std::string host;
  std::string colons;
  int port = 0;
  const bool parsed = RE2::FullMatch(address, kAddress, &ipv6, &host, &colons, &port);
  if (colons == ":" && port < kDisplays) port += kFirstDisplayPort;
  // A bare IPv6 address such as ::1 is not a port on this host.
  if (!parsed || port == 0 || port > kLastPort || address.starts_with("::")) {
    // It is not repeated, as it may be a URL with a password in it.
    throw BadInput("--vnc takes HOST:PORT or HOST:DISPLAY, such as localhost:5901 or [::1]:1");
  }
  host += ipv6;
  return {.host = host.empty() ? "localhost" : host, .port = port};
}

std::string ReadPassword(const std::filesystem::path& file) {
  if (file.empty()) return Variable("TROOP_VNC_PASSWORD");
  const std::string text = ReadTextFile(file, 1 << 20);
  std::string password = text.substr(0, text.find_first_of("\r\n"));
  if (password.empty() || Printable(password) != password ||
      password.find("\uFFFD") != std::string::npos) {
    throw BadInput(fmt::format(
        "the first line of {} must be the password as plain text, which vncpasswd does not write",
        file.string()));
  }
  if (password.ends_with(' ')) {
    throw BadInput(fmt::format(
        "the password in {} ends in a space: remove that, or give it in TROOP_VNC_PASSWORD",
        file.string()));
  }
  return password;
}

}  // namespace troop::vnc
