// `--avd`, with troop-sim as the emulator, and `--grpc`.

#include <csignal>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "emulator/android/discovery.h"
#include "emulator/android/simulation.h"
#include "emulator/android/socket.h"
#include "emulator/child_process.h"
#include "emulator/patience.h"
#include "tests/harness/cli/troop_test.h"
#include "tests/testing/avd.h"

namespace troop::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Launch : public TroopTest {
 protected:
  Launch() {
    MakeAvd(Scratch(""));
    for (const char* folder : {"tmp", "stats", "sdk/emulator"}) create_directories(Scratch(folder));
    SetEmulator(R"(exec "$SIM" "$@")");
  }

  // The SDK's `emulator`, as a script around troop-sim.
  void SetEmulator(const std::string& script) const {
    const auto* text = "#!/bin/sh\n[ \"$1\" = -list-avds ] && exec \"$SIM\" \"$@\"\n";
    permissions(Write("sdk/emulator/emulator", text + script), fs::perms::owner_all);
  }

  Words Command(const Words& flags) const {
    return Words{BuiltProgram("troop"), "run", "-o", run(), "-p", "dev.troop.demo", "--seed=1"} +
           flags;
  }

  Words Pixel(const Words& flags, const Words& for_emulator = {}) const {
    Words words = {"--avd=Pixel", "--no-video"};
    for (const std::string& word :
         for_emulator + Words{"--no-latency", "--no-faults", "--stats", Scratch("stats")}) {
      words.push_back("--emulator-arg=" + word);
    }
    return Command(words + flags);
  }

  CommandResult Start(const Words& command) const {
    remove_all(run());
    return RunCommand(command, environment_);
  }

  // What each emulator that ended in order has counted.
  std::vector<Json> Emulators() const {
    std::vector<Json> all;
    for (const auto& file : fs::directory_iterator(Scratch("stats"))) {
      const std::string text = ReadFile(file);
      if (!text.empty()) all.push_back(Json::parse(text)["devices"][0]);
    }
    return all;
  }

  // The names of the processes that have this test's environment, by pid, but for the wardens that
  // the test itself runs troop under.
  std::map<int, std::string> Processes() const {
    std::map<int, std::string> names;
    for (const auto& process : fs::directory_iterator("/proc")) {
      std::string variables;
      std::getline(std::ifstream(process.path() / "environ"), variables, '\1');
      if (variables.find(Scratch("sdk").string()) == std::string::npos) continue;
      int pid = 0;
      int parent = 0;
      std::string name;
      char state = 0;
      std::ifstream(process.path() / "stat") >> pid >> name >> state >> parent;
      if (parent != 0 && parent != getpid()) names[pid] = name.substr(1, name.size() - 2);
    }
    return names;
  }

  std::vector<int> Named(const std::string& wanted) const {
    std::vector<int> pids;
    for (const auto& [pid, name] : Processes()) {
      if (name == wanted) pids.push_back(pid);
    }
    return pids;
  }

  void ExpectNothingLeftAfterKilling(const ChildProcess& troop) const {
    kill(troop.pid(), SIGKILL);
    WaitFor([&] { return Processes().empty(); }, 60s);
    EXPECT_THAT(Processes(), IsEmpty());
    EXPECT_TRUE(is_empty(Scratch("tmp")));
  }

  std::map<std::string, std::string> environment_ = {
      {"HOME", Scratch("")},
      {"TMPDIR", Scratch("tmp")},
      {"XDG_RUNTIME_DIR", Scratch("")},
      {"ANDROID_HOME", Scratch("sdk")},
      {"ANDROID_AVD_HOME", Scratch(".android/avd")},
      {"ANDROID_ADB_SERVER_PORT", std::to_string(android::FreePort())},
      {"ADB_USB", "0"},
      {"ADB_EMU", "0"},
      {"ADB_MDNS", "0"},
      {"SIM", BuiltProgram("troop-sim")}};
};

TEST_F(Launch, BootsAndPreparesMoreEmulatorsThanAdbWouldFind) {
  const auto apk = SourcePath("emulator/sim/apps/apk/demo.apk");
  const ChildProcess troop(
      {.command = Pixel({"-j17", "--duration=1h", "--rate=2", "--apk", apk}, {"--boot-time=100"}),
       .environment = environment_,
       .output = Scratch("log")});
  const auto all_at_work = [&] {
    if (!exists(run() / "summary.json")) return troop.ExitStatus().has_value();
    const auto works = [](const Json& device) { return device["actions"] > 0; };
    const Json devices = summary()["devices"];
    return troop.ExitStatus() || std::count_if(devices.begin(), devices.end(), works) == 17;
  };
  ASSERT_TRUE(WaitFor(all_at_work, 100s));
  kill(troop.pid(), SIGINT);
  ASSERT_TRUE(WaitFor([&] { return troop.ExitStatus().has_value(); }, 60s));

  ASSERT_EQ(Emulators().size(), 17) << ReadFile(Scratch("log"));
  for (const Json& emulator : Emulators()) {
    EXPECT_EQ(emulator["settings"]["global"]["animator_duration_scale"], "0");
    EXPECT_GE(emulator["clears"], 1);
    EXPECT_GT(emulator["events"]["grant"], emulator["clears"]);
  }
  EXPECT_THAT(Processes(), IsEmpty());
  EXPECT_TRUE(is_empty(Scratch("tmp")));
}

TEST_F(Launch, NeedsNoAdbServerOfTheUsers) {
  environment_["ADB_SERVER_SOCKET"] = "localfilesystem:" + Scratch("none").string();
  const CommandResult result = Start(Pixel({"--actions=3"}));
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Launch, RecyclesEmulatorsAndReplacesOneThatDies) {
  const ChildProcess troop({.command = Pixel({"--duration=1h", "--rate=20", "--recycle=1s"}),
                            .environment = environment_});
  ASSERT_TRUE(
      WaitFor([&] { return !is_empty(Scratch("stats")) && Named("troop-sim").size() == 1; }, 60s));
  for (const int pid : Named("troop-sim")) kill(pid, SIGKILL);
  const auto count = [&] { return std::distance(fs::directory_iterator(Scratch("stats")), {}); };
  const auto before = count();
  EXPECT_TRUE(WaitFor([&] { return count() >= before + 2; }, 90s));
}

TEST_F(Launch, TwoRunsShareAHostAndAnAvd) {
  const ChildProcess other(
      {.command = Pixel({"-j2", "--duration=1h", "--rate=2"}), .environment = environment_});
  const CommandResult result = RunCommand(
      {BuiltProgram("troop"), "monkey", "-p", "dev.troop.demo", "--avd", "Pixel", "-j", "2",
       "--emulator-arg", "--no-faults", "--output-directory", Scratch("monkey"), "5"},
      environment_);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.err, Not(HasSubstr("exited")));
  EXPECT_FALSE(other.ExitStatus());
}

TEST_F(Launch, LeavesNothingAfterSigkill) {
  // As the real one does, it starts a daemon. It also ignores SIGTERM, and one of two is frozen.
  SetEmulator(R"(trap '' TERM; setsid sh -c 'sleep 600 &'; "$SIM" "$@"; sleep 600)");
  const ChildProcess troop(
      {.command = Pixel({"-j2", "--duration=1h", "--rate=2"}), .environment = environment_});
  ASSERT_TRUE(
      WaitFor([&] { return Named("troop-sim").size() == 2 && Named("sleep").size() == 2; }, 60s));
  EXPECT_EQ(Named("adb").size(), 1);
  kill(Named("troop-sim").front(), SIGSTOP);
  ExpectNothingLeftAfterKilling(troop);
}

TEST_F(Launch, LeavesNoBrowserAfterSigkill) {
  const std::string page = "file://" + Write("page.html", "<button>Go</button>").string();
  const ChildProcess troop(
      {.command = {BuiltProgram("troop"), "run", "-o", run(), "--web", page, "--duration=1h"},
       .environment = environment_});
  const auto at_work = [&] { return exists(run() / "summary.json") && summary()["actions"] > 0; };
  ASSERT_TRUE(WaitFor(at_work, 90s));
  for (const auto& [pid, name] : Processes()) {
    if (name.starts_with("chrom")) kill(pid, SIGSTOP);
  }
  ExpectNothingLeftAfterKilling(troop);
}

TEST_F(Launch, InstallsAnAppWithItsSplits) {
  create_directory(Scratch("app"));
  copy(SourcePath("emulator/sim/apps/apk/demo.apk"), Scratch("app"));
  const auto manifest =
      Write("AndroidManifest.xml", R"(<manifest package="dev.troop.demo" split="config.de"/>)");
  const auto split = Scratch("app/config.de.apk");
  ASSERT_EQ(Start({"aapt", "package", "-M", manifest, "-F", split}).status, 0);

  ExpectRefusal(Start(Pixel({"--apk", split})), 2, "name its base APK too");
  const CommandResult result = Start(Pixel({"--apk", Scratch("app"), "--actions=5"}));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(Emulators().at(0)["splits"], 1);
}

TEST_F(Launch, NeverClearsASnapshotsData) {
  const CommandResult result = Start(Pixel({"--snapshot=signed-in", "--actions=10"}));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(Emulators().at(0)["clears"], 0);
}

TEST_F(Launch, RefusesWhatCannotWork) {
  ExpectRefusal(Start(Command({"--avd=Pixie"})), 2, "no AVD named Pixie; there are Pixel");
  ExpectRefusal(Start(Pixel({"--snapshot=x"})), 2, "there are signed-in, stale");
  ExpectRefusal(Start(Pixel({"--snapshot=stale", "--clear-data"})), 2, "excludes");
  ExpectRefusal(Start(Pixel({"--emulator", Scratch("none")})), 2, "cannot run the emulator");
  ExpectRefusal(Start(Pixel({}, {"-wipe-data"})), 2, "can erase what the AVD holds");
  ExpectRefusal(Start(Pixel({}, {"-port"})), 2, "troop chooses that itself");
  ExpectRefusal(Start(Command({"--recycle=1h"})), 2, "requires --avd");
  ExpectRefusal(Start(Command({"--serial=a,b", "--grpc=1"})), 2, "one --grpc for each --serial");
  ExpectRefusal(Start(Command({"--serial=a", "--grpc=99999"})), 2, "PORT or HOST:PORT");
}

TEST_F(Launch, PassesOnTheEmulatorsOwnWords) {
  const CommandResult no_kvm = Start(Pixel({"-j3"}, {"--no-kvm"}));
  EXPECT_EQ(no_kvm.status, 2);
  EXPECT_THAT(no_kvm.err, HasSubstr("hardware acceleration! CPU acceleration status: /dev/kvm"));

  const CommandResult stale = Start(Pixel({"--snapshot=stale"}));
  EXPECT_EQ(stale.status, 2);
  EXPECT_THAT(stale.err, HasSubstr("Failed to load snapshot 'stale'"));

  // Another emulator has the AVD open for writing.
  SetEmulator(R"(exec flock "$ANDROID_AVD_HOME/Pixel.avd/multiinstance.lock" "$SIM" "$@")");
  EXPECT_THAT(Start(Pixel({"-j3"})).err, HasSubstr("Another emulator instance is running"));
}

TEST_F(Launch, AResumeThatCannotStartFailsAsANewRunDoesAndChangesNothing) {
  const auto resume = [&](const Words& flags) {
    return RunCommand(Pixel(flags + Words{"--resume"}), environment_);
  };
  ASSERT_EQ(resume({"--actions=2"}).status, 0);
  const Json before = summary();
  EXPECT_EQ(resume({"--actions=4", "--emulator-arg=--no-kvm"}).status, 2);
  for (const char* key : {"status", "problems", "resumes", "actions", "retired"}) {
    EXPECT_EQ(summary()[key], before[key]) << key;
  }
}

TEST_F(Launch, ReachesEmulatorsByAddressAndKeepsTheirTokensSecret) {
  const android::Simulation simulation(
      {.program = BuiltProgram("troop-sim"), .count = 2, .arguments = {"--no-faults"}});
  const auto endpoints = android::Discover(simulation.host().discovery);
  const auto address = [](const android::Endpoint& endpoint) {
    return Words{fmt::format("--serial=127.0.0.1:{}", endpoint.console_port + 1),
                 fmt::format("--grpc=127.0.0.1:{}", endpoint.grpc_port)};
  };
  Words flags = {"--actions=20"};
  for (const auto& [serial, endpoint] : endpoints) {
    flags = flags + address(endpoint) +
            Words{"--grpc-token-file", Write(serial, "\uFEFF" + endpoint.token + "\r\n")};
  }
  const CommandResult both = Start(Command(flags));
  ASSERT_EQ(both.status, 0) << both.err;
  EXPECT_EQ(summary()["devices"].size(), 2);
  EXPECT_THAT(Processes(), IsEmpty());

  const android::Endpoint& first = endpoints.begin()->second;
  const auto piping = [&](const std::string& token) {
    return Start(Words{"sh", "-c", R"(echo "$0" | "$@")", token} +
                 Command(address(first) + Words{"--actions=1", "--grpc-token-file=/dev/stdin"}));
  };
  EXPECT_EQ(piping(first.token).status, 0);
  EXPECT_THAT(piping("").err, HasSubstr("troop has none"));

  const std::string wrong = environment_["TROOP_GRPC_TOKEN"] = endpoints.rbegin()->second.token;
  const CommandResult refused = Start(Command(address(endpoints.begin()->second)));
  EXPECT_THAT(refused.err, HasSubstr("refused troop's gRPC token"));
  EXPECT_THAT(refused.out + refused.err, Not(HasSubstr(wrong)));
  EXPECT_EQ(Start(Command(address(endpoints.rbegin()->second) + Words{"--actions=5"})).status, 0);
}

}  // namespace
}  // namespace troop::testing
