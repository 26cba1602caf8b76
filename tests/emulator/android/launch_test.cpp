// What a host can carry, and devices that start over on new emulators and new adb servers.

#include <csignal>
#include <fstream>
#include <list>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "emulator/android/adb_server.h"
#include "emulator/android/discovery.h"
#include "emulator/android/launch/emulator_process.h"
#include "emulator/android/launch/port_lease.h"
#include "emulator/android/launch/sdk.h"
#include "emulator/error.h"
#include "emulator/patience.h"
#include "emulator/text.h"
#include "tests/emulator/android/rig.h"
#include "tests/testing/avd.h"
#include "tests/testing/environment.h"
#include "tests/testing/resources.h"

namespace troop::android {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::uint64_t kGigabyte = 1 << 30;

class LaunchTest : public ::testing::Test {
 protected:
  fs::path Write(const std::string& name, const std::string& text) const {
    const fs::path path = home() / name;
    create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path;
  }

  static void KillAndAwait(int server, int port) {
    kill(server, SIGKILL);
    ASSERT_TRUE(WaitFor([&] { return !IsListening(port); }, 60s));
  }

  static void ExpectWorking(Rig& rig) { EXPECT_TRUE(rig.Find("//node[@clickable='true']")); }

  const fs::path& home() const { return home_.path(); }

  const ScratchFolder home_;
  const fs::path avd_ = testing::MakeAvd(home());
  const testing::Environment environment_{{{"HOME", home()},
                                           {"ANDROID_AVD_HOME", home() / ".android/avd"},
                                           {"ADB_USB", "0"},
                                           {"ADB_EMU", "0"},
                                           {"ADB_MDNS", "0"}}};
};

TEST_F(LaunchTest, WeighsAnAvdAgainstTheHost) {
  const Avd avd = ReadAvd("Pixel");
  EXPECT_THAT(avd.snapshots, ElementsAre("signed-in", "stale"));
  const Capacity host{.cores = 16, .memory = 20 * kGigabyte, .disk = 6 * kGigabyte};
  EXPECT_THAT(Shortages(avd, 4, host), ElementsAre());
  EXPECT_THAT(Shortages(avd, 7, host),
              ElementsAre(HasSubstr("28 cores, and there are 16.0, enough for 4"),
                          HasSubstr("28 GB of memory, and there are 20.0, enough for 5"),
                          HasSubstr("7 GB of temporary space")));
  EXPECT_THAT(Shortages(ReadAvd("Pixel", {"-cores", "2", "-memory", "2048"}), 6, host),
              ElementsAre());
  EXPECT_EQ(ReadAvd("Pixel", {"-cores", "16"}).cores, 6);
}

TEST_F(LaunchTest, KeepsWithinEachControlGroupAboveIt) {
  Write("proc/meminfo", "MemTotal: 99999999 kB\nMemAvailable: 8388608 kB\n");
  Write("proc/self/cgroup", "0::/job/step\n");
  Write("sys/fs/cgroup/job/step/memory.max", "max\n");
  Write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(Capacity::OfHost(home()).memory, 8 * kGigabyte);
  EXPECT_GE(Capacity::OfHost(home()).cores, 1);

  Write("sys/fs/cgroup/job/memory.max", "1073741824\n");
  Write("sys/fs/cgroup/job/cpu.max", "50000 100000\n");
  EXPECT_EQ(Capacity::OfHost(home()).memory, kGigabyte);
  EXPECT_EQ(Capacity::OfHost(home()).cores, 0.5);

  Write("proc/self/cgroup", "3:cpu,cpuacct:/docker/1\n2:memory:/docker/1\n");
  Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "25000\n");
  Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2147483648\n");
  EXPECT_EQ(Capacity::OfHost(home()).memory, 2 * kGigabyte);
  EXPECT_EQ(Capacity::OfHost(home()).cores, 0.25);
}

TEST(PortLease, IsNeverGivenTwice) {
  std::set<int> ports;
  for (const PortLease& lease : std::list<PortLease>(40)) {
    ports.insert({lease.console(), lease.console() + 1, lease.grpc()});
  }
  EXPECT_EQ(ports.size(), 120);
}

TEST_F(LaunchTest, LeavesAnAdbServerThatItDidNotStartAndReplacesOneThatGoes) {
  const int port = FreePort();
  auto first = std::make_unique<AdbServer>(port);
  first->Ensure();
  AdbServer(port).Ensure();
  EXPECT_TRUE(IsListening(port));

  AdbServer second(port);
  second.Ensure();
  first.reset();
  EXPECT_FALSE(IsListening(port));
  second.Ensure();
  EXPECT_THAT(ListDevices(port), ElementsAre());
}

TEST_F(LaunchTest, RenewalWaitsForTheBootAndRestartsASimulationsAdbServer) {
  Rig rig({"--boot-time=500"});
  rig.Reset();
  KillAndAwait(rig.simulation->pids()[1], rig.target.host.adb_port);
  rig.Renew();
  ExpectWorking(rig);
}

TEST_F(LaunchTest, RenewalFindsARestartedEmulator) {
  Rig rig;
  rig.Reset();
  const Host& host = rig.target.host;
  const int port = *ConsolePort(rig.device->info().serial);
  KillAndAwait(rig.simulation->pids()[0], port);
  auto environment = host.private_adb->environment();
  environment["XDG_RUNTIME_DIR"] = environment["HOME"];
  const ChildProcess again({.command = {testing::BuiltProgram("troop-sim"), "-port",
                                        std::to_string(port), "--boot-time=300"},
                            .environment = environment});
  ASSERT_TRUE(WaitFor([&] { return IsListening(port + 1); }, 60s));
  rig.Renew();
  ExpectWorking(rig);
  rig.device.reset();
}

TEST_F(LaunchTest, ConnectsToARemoteEmulatorAgainOnANewAdbServer) {
  Rig rig;
  const fs::path file = fs::directory_iterator(rig.target.host.discovery)->path();
  const Endpoint endpoint = ReadDiscoveryFile(file).value();
  AdbServer adb = AdbServer::Private();
  rig.target.host = {.adb_port = adb.port(), .private_adb = &adb};
  rig.target.serials = {fmt::format("127.0.0.1:{}", endpoint.console_port + 1)};
  rig.target.grpc = {{std::to_string(endpoint.grpc_port)}, {file}};
  rig.Open(/*video=*/true);
  rig.Reset();
  rig.Await([&] { return rig.heard.frame.size.width > 0; });
  EXPECT_THAT(ReadFile("/proc/self/maps"), ::testing::Not(HasSubstr("troop-frames")));

  KillAndAwait(adb.pid(), adb.port());
  rig.Renew();
  ExpectWorking(rig);
  rig.device.reset();
}

TEST_F(LaunchTest, BootsFromTheSnapshotInPlaceOfClearingData) {
  Rig rig;
  rig.target.boot = {.avd = "Pixel",
                     .program = testing::BuiltProgram("troop-sim"),
                     .arguments = {"--no-latency", "--stats", home() / "stats"},
                     .snapshot = "signed-in"};
  create_directory(home() / "stats");
  for (int boot = 0; boot < 2; ++boot) {
    EXPECT_EQ(rig.Reset(ResetKind::kClearData), ResetKind::kSnapshot);
    ExpectWorking(rig);
    EXPECT_FALSE(rig.Find("/hierarchy").select_node("//node[@password='true']"));
  }
  EXPECT_EQ(rig.Reset(ResetKind::kRestart), ResetKind::kRestart);
  EXPECT_TRUE(rig.device->info().booted_by_troop);
  EXPECT_EQ(std::distance(fs::directory_iterator(home() / "stats"), {}), 2);
}

class SnapshotTest : public LaunchTest {
 protected:
  // With one more line in the AVD's settings, as they were when its snapshot was saved.
  void Boot(const std::string& setting) {
    for (const char* file : {"config.ini", "snapshots/signed-in/hardware.ini"}) {
      std::ofstream(avd_ / file, std::ios::app) << setting << '\n';
    }
    emulator_.emplace(testing::BuiltProgram("troop-sim"), plan_, ports_, adb_.environment());
    ASSERT_TRUE(WaitFor([&] { return emulator_->endpoint().has_value(); }, 60s));
  }

  BootPlan plan_ = {.avd = "Pixel", .snapshot = "signed-in"};
  const AdbServer adb_ = AdbServer::Private();
  const PortLease ports_;
  std::optional<EmulatorProcess> emulator_;
};

TEST_F(SnapshotTest, SeesThatAnAvdIsSetToColdBoot) {
  Boot("fastboot.forceColdBoot=yes");
  EXPECT_THAT(emulator_->SnapshotProblem(), ::testing::Optional(HasSubstr("ignoring -snapshot")));
}

TEST_F(SnapshotTest, TakesNoWarningOfAColdBootForOne) {
  plan_.snapshot = "";  // so the log stays as it is before a snapshot has loaded
  Boot("requires.emulator.version=30");
  EXPECT_THAT(emulator_->Complaints(), HasSubstr("could lead to cold boot"));
  EXPECT_EQ(emulator_->SnapshotProblem(), std::nullopt);
}

TEST(EmulatorArguments, MayNotAskForTlsWhichTroopDoesNotSpeak) {
  EXPECT_THROW(CheckEmulatorArguments({"-grpc-tls-key", "key.pem"}), BadInput);
}

}  // namespace
}  // namespace troop::android
