#include "emulator/android/discovery.h"

#include <algorithm>
#include <csignal>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include "emulator/android/emulator_target.h"
#include "emulator/error.h"
#include "emulator/text.h"
#include "emulator/this_host.h"

namespace troop::android {
namespace {

namespace fs = std::filesystem;

std::optional<int> ParsePort(const std::string& text) {
  int port = 0;
  if (!absl::SimpleAtoi(text, &port) || port < 1 || port > 65535) return std::nullopt;
  return port;
}

std::optional<int> LivePid(const fs::path& file) {
  static const RE2 kName(R"(pid_([1-9]\d*)(?:_info)?\.ini)");
  int pid = 0;
  if (!RE2::FullMatch(file.filename().string(), kName, &pid)) return std::nullopt;
  if (kill(pid, 0) != 0 && errno != EPERM) return std::nullopt;
  return pid;
}

fs::path DiscoveryRoot() {
  if (auto runtime = Variable("XDG_RUNTIME_DIR"); !runtime.empty()) return runtime;
  if (auto runtime = fmt::format("/run/user/{}", getuid()); fs::exists(runtime)) {
    return runtime;
  }
  if (auto home = Variable("ANDROID_EMULATOR_HOME"); !home.empty()) return home;
  for (const char* variable : {"ANDROID_PREFS_ROOT", "ANDROID_SDK_HOME"}) {
    const fs::path root = Variable(variable);
    std::error_code missing;
    if (!root.empty()) return is_directory(root / ".android", missing) ? root / ".android" : root;
  }
  return fs::path(Variable("HOME")) / ".android";
}

// As adb chooses it.
int AdbServerPort() {
  static const RE2 kLocalHost(R"(|localhost|127\.0\.0\.1)");
  static const RE2 kTcp(R"(tcp:(?:(.*):)?(\d+))");
  const std::string socket = Variable("ADB_SERVER_SOCKET");
  std::string host = Variable("ANDROID_ADB_SERVER_ADDRESS");
  std::string digits = Variable("ANDROID_ADB_SERVER_PORT");
  const bool tcp = socket.empty() || RE2::FullMatch(socket, kTcp, &host, &digits);
  if (!tcp || !RE2::FullMatch(host, kLocalHost)) {
    throw BadInput(fmt::format(
        "troop needs an adb server on a port of this host: unset {}, or forward the port",
        socket.empty() ? "ANDROID_ADB_SERVER_ADDRESS" : "ADB_SERVER_SOCKET"));
  }
  if (const std::optional<int> port = digits.empty() ? 5037 : ParsePort(digits)) return *port;
  throw BadInput(fmt::format("{} must be a port, from 1 to 65535",
                             socket.empty() ? "ANDROID_ADB_SERVER_PORT" : "ADB_SERVER_SOCKET"));
}

}  // namespace

std::map<std::string, std::string> ReadIni(const fs::path& file) {
  std::map<std::string, std::string> values;
  try {
    const std::string text = ReadTextFile(file, 1 << 20);
    for (const auto line : absl::StrSplit(text, '\n')) {
      // A token ends in '='.
      const std::pair<absl::string_view, absl::string_view> entry =
          absl::StrSplit(line, absl::MaxSplits('=', 1));
      values[std::string(absl::StripAsciiWhitespace(entry.first))] =
          std::string(absl::StripAsciiWhitespace(entry.second));
    }
  } catch (const BadInput&) {
    return {};  // its emulator has just exited, or is another user's
  }
  return values;
}

Host Host::FromEnvironment() {
  return {.adb_port = AdbServerPort(),
          .discovery = DiscoveryRoot() / "avd/running",
          .console_token = fs::path(Variable("HOME")) / ".emulator_console_auth_token"};
}

std::optional<Address> ParseAddress(const std::string& text) {
  static const RE2 kAddress(R"((\w[\w.-]*|\[[[:xdigit:]:.]+\]):(\d+))");
  std::string host;
  std::string port;
  if (!RE2::FullMatch(text, kAddress, &host, &port) || !ParsePort(port)) return std::nullopt;
  return Address{host, *ParsePort(port)};
}

std::optional<Endpoint> ReadDiscoveryFile(const fs::path& file) {
  const std::optional<int> pid = LivePid(file);
  std::error_code missing;
  if (!pid || !is_regular_file(file, missing)) return std::nullopt;
  auto values = ReadIni(file);
  const auto console_port = ParsePort(values["port.serial"]);
  const auto grpc_port = ParsePort(values["grpc.port"]);
  const std::string& token = values["grpc.token"];
  // gRPC aborts on a header that is not printable.
  if (!console_port || !grpc_port || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return std::nullopt;
  }
  return Endpoint{*pid, *console_port, *grpc_port, token};
}

std::map<std::string, Endpoint> Discover(const fs::path& folder) {
  // A stale file's pid may have been reused, so of two files for one port the newer counts.
  std::multimap<fs::file_time_type, fs::path> files;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    files.emplace(entry.last_write_time(missing), entry.path());
  }
  std::map<std::string, Endpoint> endpoints;
  for (const auto& [time, file] : files) {
    if (const auto endpoint = ReadDiscoveryFile(file)) {
      endpoints[fmt::format("emulator-{}", endpoint->console_port)] = *endpoint;
    }
  }
  return endpoints;
}

std::optional<int> ConsolePort(const std::string& serial) {
  constexpr std::string_view kPrefix = "emulator-";
  return serial.starts_with(kPrefix) ? ParsePort(serial.substr(kPrefix.size())) : std::nullopt;
}

}  // namespace troop::android
