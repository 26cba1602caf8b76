// Addresses, and the secrets that go with them. Nothing is resolved, listened on or connected to.

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <unistd.h>

#include "emulator/android/remote.h"
#include "emulator/checkup.h"
#include "emulator/error.h"
#include "emulator/vnc/server.h"
#include "harness/metrics/server.h"
#include "tests/fuzzers/target.h"
#include "tests/testing/environment.h"

namespace troop::fuzzers {
namespace {

using namespace android;
using namespace std::string_literals;

constexpr auto kDiscovered = "port.serial=5554\ngrpc.port=8554\ngrpc.token=a=\n";

void RequirePort(const std::string& host, int port) {
  Require(!host.empty() && port > 0 && port < 65'536, "it names a port");
}

void RequireHeader(const std::string& token) {
  Require(std::ranges::all_of(token, absl::ascii_isgraph), "a header can hold the token");
}

std::filesystem::path DiscoveryFile(const std::string& text) {
  return Stored(fmt::format("pid_{}.ini", getpid()), text);
}

void Discovery(const std::string& input) {
  ConsolePort(input);
  if (const auto address = ParseAddress(input)) RequirePort(address->host, address->port);
  if (const auto endpoint = ReadDiscoveryFile(DiscoveryFile(input))) RequireHeader(endpoint->token);
}

// A line for each of adb's variables.
void AdbAddress(const std::string& input) {
  const Inputs lines = Split(input.c_str(), '\n', 3);
  const testing::Environment environment({{"ADB_SERVER_SOCKET", lines[0]},
                                          {"ANDROID_ADB_SERVER_ADDRESS", lines[1]},
                                          {"ANDROID_ADB_SERVER_PORT", lines[2]}});
  Accepts<BadInput>([&] {
    const int port = Host::FromEnvironment().adb_port;
    RequirePort("localhost", port);
    const std::string& given = lines[0].empty() ? lines[2] : lines[0];
    Require(given.empty() || given.find(std::to_string(port)) != given.npos,
            "the port is the one that was given");
  });
}

// --grpc, and on the next line --serial.
void GrpcAddress(const std::string& input) {
  const Inputs lines = Split(input, '\n', 2);
  const std::string& serial = lines[1];
  const testing::Environment environment({{"TROOP_GRPC_TOKEN", ""s}});
  Accepts<BadInput>([&] {
    const Address grpc = RemotesOf({.serials = {serial}, .grpc = {{lines[0]}}}).at(serial).grpc;
    RequirePort(grpc.host, grpc.port);
    Require(lines[0].starts_with(grpc.host + ':') || serial.starts_with(grpc.host + ':') ||
                grpc.host == "127.0.0.1",
            "a token goes only to a host that was named, or to this one");
  });
}

void GrpcToken(const std::string& input) {
  const Remote remote{.token_file = DiscoveryFile(input)};
  std::optional<std::string> token;
  if (Accepts<BadInput>([&] { token = ReadToken(remote); })) RequireHeader(*token);
  const auto endpoint = ReadDiscoveryFile(remote.token_file);
  if (endpoint && endpoint->token.size() <= 4'096 &&
      endpoint->token.find_first_of("\"'") == input.npos) {
    Require(token == endpoint->token, "a discovery file gives one token, whether found or named");
  }

  const std::string variable = input.c_str();
  const testing::Environment environment({{"TROOP_GRPC_TOKEN", variable}});
  Accepts<BadInput>([&] {
    Require(ReadToken({}) == absl::StripAsciiWhitespace(variable), "the variable is the token");
  });
}

void VncAddress(const std::string& input) {
  Accepts<BadInput>([&] {
    const vnc::Server server = vnc::ParseAddress(input);
    RequirePort(server.host, server.port);
  });
}

void VncPassword(const std::string& input) {
  std::string password;
  if (!Accepts<BadInput>([&] { password = vnc::ReadPassword(Stored("password", input)); })) return;
  Require(!password.empty(), "there is a password");
  RequirePrintable(password);
  Require(vnc::ReadPassword(Stored("password", "\uFEFF" + password + "\r\n")) == password,
          "it is the same once Notepad has saved it");
}

void MetricsAddress(const std::string& input) {
  metrics::Address address;
  if (!Accepts<BadInput>([&] { address = metrics::ParseAddress(input); })) return;
  Require(address.port >= 0 && address.port < 65'536, "it names a port, or any");
  Require(address.host == "127.0.0.1" || input.starts_with(address.host + ':'),
          "metrics are served on loopback unless a host is named");
  RequirePrintable(address.host);
}

// What stands before and after the secrets in one of the doctor's texts, with a NUL between.
void DoctorText(const std::string& input) {
  if (input.find("sesame") != input.npos) return;
  const Inputs around = Split(input, '\0', 2);
  const testing::Environment environment({{"TROOP_GRPC_TOKEN", "sesame1"s}});
  for (const char* secret :
       {"sesame1", "https://a:sesame@b", "https://a:sesame?@b", "https://a/b?c=sesame",
        "https://a?b=c@d&e=sesame", " /home/sesame/a"}) {
    const Checkup checkup(around[0] + secret + around[1]);
    RequirePrintable(checkup.subject());
    Require(checkup.subject().find("sesame") == input.npos, "no secret is published");
  }
}

}  // namespace

Targets AccessTargets() {
  return {
      {"discovery", Discovery, [] { return Inputs{kDiscovered, "emulator-5554", "[::1]:80"}; }},
      {"adb-address", AdbAddress, [] { return Inputs{"tcp:localhost:1", "\n127.0.0.1\n2"}; }},
      {"grpc-address", GrpcAddress,
       [] { return Inputs{"8554\na.test:5555", "[::1]:1\nemulator-5554"}; }},
      {"grpc-token", GrpcToken,
       [] { return Inputs{kDiscovered, "YWI=\r\n", "\xff\xfe"s + "a\0\n\0"s}; }},
      {"vnc-address", VncAddress, [] { return Inputs{"a.test:1", "[::1%a]::5901"}; }},
      {"vnc-password", VncPassword, [] { return Inputs{"é a\r\nb", "\xfe\xff\0a\0\n"s}; }},
      {"metrics-address", MetricsAddress,
       [] { return Inputs{"9464", "a.test:0", "[::1%a]:65535"}; }},
      {"doctor-text", DoctorText, [] { return Inputs{"cannot open \0: /home/a, a://b@c?d"s}; }},
  };
}

}  // namespace troop::fuzzers
