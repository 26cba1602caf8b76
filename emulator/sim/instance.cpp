#include "emulator/sim/instance.h"

#include <cstdio>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "emulator/sim/model/reports.h"
#include "emulator/sim/model/words.h"
#include "emulator/sim/wire/adbd.h"
#include "emulator/sim/wire/controller.h"
#include "emulator/sim/wire/vnc.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr int kFirstPort = 5554;
constexpr int kLastScannedPort = 5584;
constexpr int kGrpcPortOffset = 3000;
// Above what an adb server scans, and below what the kernel hands out.
constexpr int kFirstHighPort = 20000;
constexpr int kHighPortPairs = 6000;
constexpr int kAttempts = 2000;

int AdbServerPort() {
  const char* port = std::getenv("ANDROID_ADB_SERVER_PORT");
  if (port == nullptr) return 5037;
  if (const auto number = Parse<std::uint16_t>(port)) return *number;
  throw std::runtime_error("ANDROID_ADB_SERVER_PORT is not a port");
}

// The kernel draws a UUID at each boot.
void NameBoot(Files& files) {
  std::random_device random;
  std::string id = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx\n";
  for (char& digit : id) {
    if (digit == 'x') digit = "0123456789abcdef"[random() % 16];
  }
  files.WriteAsSystem("/proc/sys/kernel/random/boot_id", {std::make_shared<std::string>(id)});
}

}  // namespace

Instance::Instance(Shared& shared, int index, Task killed)
    : shared_(shared),
      index_(index),
      phone_(shared.loop.clock(), shared.flags.settings, index, shared.apps.front().manifest,
             shared.apps.front().factory),
      guest_{.phone = phone_, .apks = shared.apks, .painter = shared.painter},
      timers_(shared.loop.clock()),
      announcer_(shared.loop.clock()),
      discovery_(index == 0),
      console_options_{ReadConsoleToken(), ConsoleTokenPath(), shared.flags.avd,
                       discovery_->path()} {
  for (const InstalledApp& app : shared.apps) {
    if (&app != &shared.apps.front()) phone_.activities().Install(app.manifest, app.factory);
    guest_.files.WriteAsSystem(ApkPath(app.manifest.package), {app.apk});
  }
  phone_.activities().Find(shared.apps.front().manifest.package)->storage =
      shared.avd.app_storage();
  if (shared.flags.settings.appium) guest_.automation = appium_;
  if (!shared.avd.restored() && shared.flags.boot_time > 0s) {
    phone_.mishaps().Boot(shared.flags.boot_time);
  }
  on_failure_ = phone_.core().failed.Listen([this](const Failure& failure) {
    shared_.fault_log << guest_.serial << ' ' << failure.name << '\n' << std::flush;
  });
  console_options_.kill = [this, killed = std::move(killed)] {
    timers_.After(1ms, [this, killed] {  // once the console has said goodbye
      Stop();
      killed();
    });
  };
}

void Instance::Start(RpcServers& servers) {
  const Flags& flags = shared_.flags;
  if (flags.port) {
    Listen(*flags.port + 2 * index_);
    if (port_ < kFirstPort || port_ > kLastScannedPort) {
      fmt::print(stderr, "WARNING | Requested adb port ({}) is outside the recommended range\n",
                 port_ + 1);
    }
  } else {
    ListenOnFirstFreePorts();
  }
  NameBoot(guest_.files);
  on_fall_ = phone_.mishaps().fell().Listen([this](Mishaps::Stage stage) {
    if (stage != Mishaps::Stage::kOff) return;
    NameBoot(guest_.files);
    if (!shared_.flags.settings.phone) Announce();
  });
  if (flags.vnc_port) vnc_ = ServeVnc(phone_, shared_.painter, *flags.vnc_port + index_);
  if (flags.settings.phone) return StartAsPhone();
  guest_.serial = fmt::format("emulator-{}", port_);

  const std::string token = flags.grpc_token || !flags.grpc_port ? NewToken() : "";
  const bool any_port = flags.free_ports || port_ + kGrpcPortOffset > UINT16_MAX;
  const int usual_port = any_port ? 0 : port_ + kGrpcPortOffset;
  const int grpc_port =
      servers.Serve(flags.grpc_port ? *flags.grpc_port + index_ : usual_port,
                    EmulatorController(phone_, shared_.painter, token, flags.touch_hold));
  stop_grpc_ = [&servers, grpc_port] { servers.Stop(grpc_port); };

  discovery_->Write(
      fmt::format("port.serial={}\nport.adb={}\navd.name={}\navd.id={}\nemulator.version={}\n"
                  "cmdline=\"troop-sim\"{}\ngrpc.port={}\n{}",
                  port_, port_ + 1, flags.avd, flags.avd, kEmulatorVersion, flags.command_line,
                  grpc_port, token.empty() ? "" : "grpc.token=" + token + '\n'));
  Announce();
}

// It has no console and no gRPC, and nobody is told but the user.
void Instance::StartAsPhone() {
  console_.reset();
  guest_.serial = fmt::format("127.0.0.1:{}", port_ + 1);
  fmt::print("adb connect {}\n", guest_.serial);
  std::fflush(stdout);
}

void Instance::Stop() {
  announcer_.Cancel();
  discovery_.reset();
  console_.reset();
  adb_.reset();
  vnc_.reset();
  if (stop_grpc_) std::exchange(stop_grpc_, nullptr)();
}

// Holding the ports is the only test of them that is safe against another process.
void Instance::ListenOnFirstFreePorts() {
  std::random_device random;
  for (int attempt = 0;; ++attempt) {
    try {
      return Listen(shared_.flags.free_ports
                        ? kFirstHighPort + 2 * static_cast<int>(random() % kHighPortPairs)
                        : kFirstPort + 2 * (index_ + attempt));
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::address_in_use || attempt == kAttempts) throw;
    }
  }
}

void Instance::Listen(int port) {
  port_ = port;
  console_ = shared_.loop.Listen(
      port, [this](Channel& channel) { return StartConsole(phone_, console_options_, channel); });
  adb_ = shared_.loop.Listen(port + 1, [this](Channel& channel) {
    std::unique_ptr<Service> adbd = StartAdbd(guest_, channel);
    if (adbd) announcer_.Cancel();
    return adbd;
  });
}

// Until a server has connected, and again only after a reboot: one that restarts loses the device.
void Instance::Announce() {
  const std::string request = fmt::format("host:emulator:{}", port_ + 1);
  shared_.loop.Tell(AdbServerPort(), fmt::format("{:04x}{}", request.size(), request));
  announcer_.After(500ms, [this] { Announce(); });
}

}  // namespace troop::sim
