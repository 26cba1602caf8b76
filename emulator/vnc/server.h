#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace troop::vnc {

struct Server {
  std::string host;
  int port = 0;
  std::string password;  // empty if none was given; never printed

  std::string name() const;  // HOST:PORT
};

// Takes HOST:PORT, and what viewers take: HOST:DISPLAY for a number under 100, HOST::PORT, an IPv6
// address in brackets, and no host for this one. Throws BadInput.
Server ParseAddress(std::string_view address);

// The first line of `file`, or TROOP_VNC_PASSWORD if there is no file. Throws BadInput.
std::string ReadPassword(const std::filesystem::path& file);

}  // namespace troop::vnc
