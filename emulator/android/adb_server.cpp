#include "emulator/android/adb_server.h"

#include <fmt/format.h>

#include "emulator/android/adb.h"
#include "emulator/android/discovery.h"
#include "emulator/android/launch/sdk.h"
#include "emulator/android/shell_output.h"
#include "emulator/patience.h"
#include "emulator/text.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;

bool Answers(int port, const std::stop_token& stop) {
  try {
    return !AskServer(port, "host:version", stop).empty();
  } catch (const std::runtime_error&) {
    if (stop.stop_requested()) throw;
    return false;
  }
}

}  // namespace

std::filesystem::path FindAdb() {
  if (const auto program = FindProgram({"adb"})) return *program;
  if (const auto program = FindInSdk("platform-tools/adb")) return *program;
  throw std::runtime_error(
      "adb is not on PATH: add the Android SDK's platform-tools, or run `apt install adb`");
}

AdbServer AdbServer::Private(std::map<std::string, std::string> environment) {
  const int port = FreePort();
  // An emulator announces itself by the first, and the adb that it runs prefers the second.
  environment.insert({{"ANDROID_ADB_SERVER_PORT", std::to_string(port)},
                      {"ADB_SERVER_SOCKET", fmt::format("tcp:{}", port)},
                      {"ADB_USB", "0"},
                      {"ADB_EMU", "0"},
                      {"ADB_MDNS", "0"}});
  return {port, std::move(environment)};
}

int AdbServer::pid() {
  const Gate::Pass pass = turn_.Enter({});
  return process_ ? process_->pid() : 0;
}

void AdbServer::Ensure(const std::stop_token& stop) {
  const Gate::Pass pass = turn_.Enter(stop);
  if (process_ ? Answers(port_, stop) : IsListening(port_)) return;
  process_.reset();
  const std::filesystem::path& folder = folder_.emplace().path();
  // `adb start-server` would leave a daemon behind.
  process_.emplace(ChildProcess::Options{
      .command = {FindAdb(), "-L", fmt::format("tcp:{}", port_), "nodaemon", "server"},
      .environment = environment_,
      .output = folder / "log",
      .scratch = folder});
  // If another troop's server takes the port first, this one exits and that one serves.
  WaitFor([&] { return IsListening(port_) || process_->ExitStatus(); }, 60s, stop);
  if (!IsListening(port_)) {
    throw std::runtime_error(fmt::format("no adb server would start on port {}: {}", port_,
                                         Excerpt(ReadFile(folder / "log"))));
  }
}

std::string AdbServer::Introduce(const std::string& serial, const std::stop_token& stop) const {
  if (const std::optional<int> console = ConsolePort(serial)) {
    // What an emulator says as it starts. There is no reply.
    const std::string request = fmt::format("host:emulator:{}", *console + 1);
    Socket socket({.peer = "the adb server", .port = port_, .patience = 10s, .stop = stop});
    socket.Send(fmt::format("{:04x}{}", request.size(), request));
    return socket.ReceiveToEnd();
  }
  // adb would take any other serial for a host's name.
  return ParseAddress(serial) ? AskServer(port_, "host:connect:" + serial, stop) : "";
}

}  // namespace troop::android
