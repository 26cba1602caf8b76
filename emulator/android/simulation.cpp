#include "emulator/android/simulation.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <unistd.h>

#include "emulator/android/adb.h"
#include "emulator/android/discovery.h"
#include "emulator/android/patience.h"
#include "emulator/android/shell_output.h"
#include "emulator/child_process.h"
#include "emulator/error.h"
#include "emulator/scratch_folder.h"
#include "emulator/text.h"

namespace troop::android {

using namespace std::chrono_literals;

struct Simulation::Impl {
  ScratchFolder home;
  Host host{.adb_port = FreePort(),
            .discovery = home.path() / "avd/running",
            .console_token = home.path() / ".emulator_console_auth_token"};
  std::optional<ChildProcess> adb;
  std::optional<ChildProcess> simulator;  // last, so that it stops first

  // Runs `command` as `process` and waits until it is `ready`.
  void Start(std::optional<ChildProcess>& process, const std::vector<std::string>& command,
             const std::function<bool()>& ready) const {
    const std::string name = std::filesystem::path(command[0]).filename();
    const std::filesystem::path log = home.path() / (name + ".log");
    process.emplace(ChildProcess::Options{
        .command = command,
        .environment = {{"HOME", home.path()},
                        {"XDG_RUNTIME_DIR", home.path()},
                        {"ANDROID_ADB_SERVER_PORT", std::to_string(host.adb_port)},
                        // This server must not go looking for the user's phones and emulators.
                        {"ADB_USB", "0"},
                        {"ADB_EMU", "0"},
                        {"ADB_MDNS", "0"}},
        .output = log});

    const bool in_time = WaitFor([&] { return process->ExitStatus() || ready(); }, 60s);
    const std::optional<int> status = process->ExitStatus();
    if (in_time && !status) return;
    const std::string said = Excerpt(ReadFile(log));
    if (status == 2) throw BadInput(said);
    throw std::runtime_error(fmt::format("{} did not start: {}", name, said));
  }

  bool Lists(int count) const {
    const auto online = [](const auto& device) { return device.second == "device"; };
    return std::ranges::count_if(ListDevices(host.adb_port), online) >= count &&
           std::ssize(Discover(host.discovery)) >= count;
  }
};

Simulation::Simulation(const Options& options) : impl_(std::make_unique<Impl>()) {
  if (access(options.program.c_str(), X_OK) != 0) {
    throw std::runtime_error(options.program.string() + " is missing; it is built beside troop");
  }
  RaiseDescriptorLimit();
  const int port = impl_->host.adb_port;
  impl_->Start(impl_->adb, {FindAdb(), "-L", fmt::format("tcp:{}", port), "nodaemon", "server"},
               [&] { return IsListening(port); });

  std::vector<std::string> command = {
      options.program,   "-avd",         "troop",       "-no-window",
      "-grpc-use-token", "--free-ports", "--instances", std::to_string(options.count)};
  command.insert(command.end(), options.arguments.begin(), options.arguments.end());
  impl_->Start(impl_->simulator, command, [&] { return impl_->Lists(std::max(options.count, 1)); });
}

Simulation::~Simulation() = default;

const Host& Simulation::host() const { return impl_->host; }

std::vector<int> Simulation::pids() const { return {impl_->simulator->pid(), impl_->adb->pid()}; }

}  // namespace troop::android
