#include "emulator/android/simulation.h"

#include <algorithm>
#include <optional>

#include <re2/re2.h>

#include "emulator/android/adb.h"
#include "emulator/android/adb_server.h"
#include "emulator/android/discovery.h"
#include "emulator/android/shell_output.h"
#include "emulator/child_process.h"
#include "emulator/error.h"
#include "emulator/patience.h"
#include "emulator/scratch_folder.h"
#include "emulator/text.h"

namespace troop::android {

using namespace std::chrono_literals;

struct Simulation::Impl {
  ScratchFolder home;
  AdbServer adb = AdbServer::Private({{"HOME", home.path()}});
  Host host{.adb_port = adb.port(),
            .discovery = home.path() / "avd/running",
            .console_token = home.path() / ".emulator_console_auth_token",
            .private_adb = &adb};
  std::filesystem::path log = home.path() / "troop-sim.log";
  std::optional<ChildProcess> simulator;  // last, so that it stops first

  void Start(const std::vector<std::string>& command, int count) {
    simulator.emplace(ChildProcess::Options{
        .command = command,
        .environment = {{"HOME", home.path()},
                        {"XDG_RUNTIME_DIR", home.path()},
                        {"ANDROID_ADB_SERVER_PORT", std::to_string(host.adb_port)}},
        .output = log,
        .scratch = home.path()});

    const bool in_time = WaitFor([&] { return simulator->ExitStatus() || Lists(count); }, 60s);
    const std::optional<int> status = simulator->ExitStatus();
    if (in_time && !status) return;
    const std::string said = Excerpt(ReadFile(log));
    if (status == 2) throw BadInput(said);
    throw std::runtime_error("troop-sim did not start: " + said);
  }

  std::vector<std::string> Phones() const {
    std::vector<std::string> serials;
    const std::string said = ReadFile(log);
    re2::StringPiece rest(said);
    for (std::string serial; RE2::FindAndConsume(&rest, R"(adb connect (\S+)\n)", &serial);) {
      serials.push_back(serial);
    }
    return serials;
  }

  bool Lists(int count) const {
    if (std::ssize(Phones()) >= count) return true;
    const auto online = [](const auto& device) { return device.second == "device"; };
    return std::ranges::count_if(ListDevices(host.adb_port), online) >= count &&
           std::ssize(Discover(host.discovery)) >= count;
  }
};

Simulation::Simulation(const Options& options) : impl_(std::make_unique<Impl>()) {
  RaiseDescriptorLimit();
  impl_->adb.Ensure();

  std::vector<std::string> command = {
      options.program,   "-avd",         "troop",       "-no-window",
      "-grpc-use-token", "--free-ports", "--instances", std::to_string(options.count)};
  command.insert(command.end(), options.arguments.begin(), options.arguments.end());
  impl_->Start(command, std::max(options.count, 1));
}

Simulation::~Simulation() = default;

const Host& Simulation::host() const { return impl_->host; }

std::vector<std::string> Simulation::phones() const { return impl_->Phones(); }

std::vector<int> Simulation::pids() const { return {impl_->simulator->pid(), impl_->adb.pid()}; }

}  // namespace troop::android
