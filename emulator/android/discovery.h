#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace troop::android {

// Lines of key=value. As for the emulator, a key's last line counts, and quotes or a remark are
// part of the value. Empty if the file cannot be read.
std::map<std::string, std::string> ReadIni(const std::filesystem::path& file);

// HOST:PORT, where an IPv6 host is in brackets.
struct Address {
  std::string host;
  int port = 0;
};

std::optional<Address> ParseAddress(const std::string& text);

// What a running emulator publishes about itself.
struct Endpoint {
  int pid = 0;
  int console_port = 0;
  int grpc_port = 0;
  std::string token;  // empty if it asks for none; a secret
  std::string host;   // empty if it was discovered; otherwise `pid` is 0, and no memory is shared
};

// Empty if the file is not pid_N.ini or pid_N_info.ini, is incomplete, or outlived its emulator.
std::optional<Endpoint> ReadDiscoveryFile(const std::filesystem::path& file);

// The running emulators in a folder of such files, by serial.
std::map<std::string, Endpoint> Discover(const std::filesystem::path& folder);

// The N of "emulator-N". Any other serial is not an emulator's.
std::optional<int> ConsolePort(const std::string& serial);

}  // namespace troop::android
