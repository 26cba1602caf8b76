#include "emulator/android/checkup/host.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "emulator/android/adb.h"
#include "emulator/android/discovery.h"
#include "emulator/android/launch/sdk.h"

namespace troop::android {
namespace {

namespace fs = std::filesystem;

// Generous guesses at what one device takes.
constexpr std::uint64_t kSharedBytesEach = 2 << 20;
constexpr std::uint64_t kDescriptorsEach = 16;
constexpr std::uint64_t kDescriptorsBesides = 64;

std::string Gigabytes(std::uint64_t bytes) {
  return fmt::format("{:.1f} GB", static_cast<double>(bytes) / (1 << 30));
}

Diagnosis CheckKernel() {
  utsname system{};
  uname(&system);
  return Diagnosis::Ok(fmt::format("{} {} {}", system.sysname, system.release, system.machine));
}

Diagnosis CheckCapacity() {
  const Capacity capacity = Capacity::OfHost();
  return Diagnosis::Ok(fmt::format("{:g} cores, {} of memory and {} of temporary disk to spare",
                                   capacity.cores, Gigabytes(capacity.memory),
                                   Gigabytes(capacity.disk)));
}

Diagnosis CheckSharedMemory(int devices) {
  const std::uint64_t room = access("/dev/shm", W_OK) == 0 ? fs::space("/dev/shm").available : 0;
  const std::string detail = fmt::format("{} MB free", room >> 20);
  if (room >= devices * kSharedBytesEach) return Diagnosis::Ok(detail);
  return Diagnosis::Warning(detail + ", so some frames will take the slower way, over gRPC",
                            "Mount a larger /dev/shm, as with Docker's --shm-size.");
}

Diagnosis CheckDescriptors(int devices) {
  RaiseDescriptorLimit();
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const std::uint64_t wanted = kDescriptorsBesides + devices * kDescriptorsEach;
  if (limit.rlim_cur >= wanted) return Diagnosis::Ok(fmt::format("up to {}", limit.rlim_cur));
  return Diagnosis::Warning(
      fmt::format("up to {}, and about {} may be needed", limit.rlim_cur, wanted),
      "Raise the hard limit, which `ulimit -Hn` shows.");
}

Diagnosis DescribeEmulator(const fs::path& program, std::size_t avds) {
  const std::string version = ReadIni(program.parent_path() / "source.properties")["Pkg.Revision"];
  return Diagnosis::Ok(fmt::format("{}, version {}, AVDs: {}", program.string(),
                                   version.empty() ? "unknown" : version, avds));
}

// troop's own keys go through the agent, so a missing keyboard stops no run.
Diagnosis CheckAvd(Avd avd) {
  if (avd.folder.empty()) return Diagnosis::Skipped("its folder was not found");
  const std::string& keyboard = avd.config.try_emplace("hw.keyboard", "no").first->second;
  const std::string detail = fmt::format("{} cores, {}, snapshots: {}, hw.keyboard={}", avd.cores,
                                         Gigabytes(avd.memory), avd.snapshots.size(), keyboard);
  if (bool on = false; absl::SimpleAtob(keyboard, &on) && on) return Diagnosis::Ok(detail);
  return Diagnosis::Warning(
      detail + ", so the emulator drops keys that do not come through the agent",
      fmt::format("Set hw.keyboard=yes in {}.", (avd.folder / "config.ini").string()));
}

Diagnosis CheckRoom(const BootPlan& plan) {
  const auto shortages =
      Shortages(ReadAvd(plan.avd, plan.arguments), plan.count, Capacity::OfHost());
  if (shortages.empty()) return Diagnosis::Ok("the host can carry that many");
  return Diagnosis::Warning(fmt::to_string(fmt::join(shortages, " ")),
                            "Lower -j, or give the AVD fewer cores and less memory.");
}

}  // namespace

void CheckMachine(int devices, Checkup& checkup) {
  checkup.Run("kernel", "", CheckKernel);
  checkup.Run("capacity", "Mount /proc, and set TMPDIR to a folder.", CheckCapacity);
  checkup.Run("/dev/shm", "Mount a tmpfs there.", [&] { return CheckSharedMemory(devices); });
  checkup.Run("descriptors", "", [&] { return CheckDescriptors(devices); });
}

bool CheckAdb(bool needed, Checkup& checkup) {
  return checkup.RunIfNeeded(needed, "adb", "Install the SDK's platform-tools, or Debian's adb.",
                             [] { return Diagnosis::Ok(AskVersion({FindAdb(), "version"}, 2)); });
}

std::optional<std::vector<std::string>> CheckAdbServer(const Host& host, AdbServer& server,
                                                       Checkup& checkup) {
  std::optional<std::vector<std::string>> emulators;
  checkup.Run("adb server", "Restart it, or set ANDROID_ADB_SERVER_PORT to a free port.", [&] {
    server.Ensure();
    auto listed = ListDevices(server.port());
    const auto phones =
        std::erase_if(listed, [](auto& entry) { return !ConsolePort(entry.first); });
    for (const auto& [serial, endpoint] : Discover(host.discovery)) listed[serial];
    emulators.emplace();
    for (const auto& [serial, state] : listed) emulators->push_back(serial);
    return Diagnosis::Ok(fmt::format("{}port {}, emulators: {}, other devices: {}",
                                     server.pid() == 0 ? "" : "started for now on ", server.port(),
                                     listed.size(), phones));
  });
  return emulators;
}

bool CheckSdk(const BootPlan& plan, Checkup& checkup) {
  const bool needed = !plan.avd.empty();
  const fs::path named = plan.program.empty() ? fs::path() : FindEmulator(plan.program);
  std::vector<std::string> avds;
  const bool found = checkup.RunIfNeeded(
      needed, "emulator", "Set ANDROID_HOME to an SDK with a working emulator.", [&] {
        const fs::path program = named.empty() ? FindEmulator() : named;
        avds = ListAvds(program);
        return DescribeEmulator(program, avds.size());
      });
  // Whether an emulator can do without it is for its boot to show.
  checkup.RunIfNeeded(needed, "KVM", "", [&] {
    const std::optional<std::string> problem = KvmProblem();
    if (!problem) return Diagnosis::Ok("/dev/kvm can be used");
    if (!needed) return Diagnosis::Failed(*problem);
    return Diagnosis::Warning(*problem, "Mend that first if the emulator does not boot.");
  });
  for (const std::string& name : avds) {
    if (needed && name != plan.avd) continue;
    checkup.Run("AVD " + name, "Make it anew with avdmanager.",
                [&] { return CheckAvd(ReadAvd(name, plan.arguments)); });
  }
  if (needed) checkup.Run(fmt::format("-j {}", plan.count), "", [&] { return CheckRoom(plan); });
  return found;
}

}  // namespace troop::android
