// Devices and browsers that fail in mid-run.

#include <csignal>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "emulator/android/adb.h"
#include "emulator/android/discovery.h"
#include "emulator/android/simulation.h"
#include "tests/harness/cli/api_test.h"
#include "tests/testing/avd.h"
#include "tests/testing/web_server.h"

namespace troop::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::StartsWith;

class Recovery : public ApiTest {
 protected:
  void Begin(const Words& flags) {
    client_.emplace(Start(Words{"--no-video"} + flags, environment_));
  }

  // A script that runs the program, and leaves its pid.
  std::string Killable(const std::string& program) const {
    const auto script = Write(
        "program", fmt::format("#!/bin/sh\necho $$ >\"$0.pid\"\nexec \"{}\" \"$@\"", program));
    permissions(script, std::filesystem::perms::owner_all);
    return script;
  }

  void Signal(int signal) const {
    EXPECT_EQ(kill(-std::stoi(ReadFile(Scratch("program.pid"))), signal), 0);
  }

  void KillAndAwaitAnother() const {
    Signal(SIGKILL);
    ASSERT_TRUE(Says("is back")) << output();
  }

  // Ends a run that had `--max-lost=0`.
  void ExpectOnlyTimeWasLost() {
    client_->Call({4});
    ExpectEnd(3);
    EXPECT_EQ(summary()["status"], "incomplete");
    EXPECT_THAT(summary()["problems"].get<Words>(),
                ElementsAre(StartsWith("devices were lost or degraded for")));
    EXPECT_THAT(summary()["findings"], IsEmpty());
    EXPECT_EQ(summary()["retired"], 0);
    EXPECT_EQ(summary()["devices"].size(), 1);
  }

  void ExpectARenewal() const {
    EXPECT_GE(summary()["recoveries"], 1);
    EXPECT_GT(summary()["lost_seconds"], 0);
  }

  // An adb server that troop starts looks for no devices but this test's.
  std::map<std::string, std::string> environment_ = {
      {"ADB_USB", "0"}, {"ADB_EMU", "0"}, {"ADB_MDNS", "0"}};
  std::optional<ApiClient> client_;
};

// The emulator and the adb server are there before troop.
class RunningEmulator : public Recovery {
 protected:
  void Attach(const std::string& max_lost) {
    const android::Host& host = simulation_.host();
    environment_["ANDROID_ADB_SERVER_PORT"] = std::to_string(host.adb_port);
    environment_["HOME"] = environment_["XDG_RUNTIME_DIR"] = host.console_token.parent_path();
    Begin({"-p", "dev.troop.demo", "--max-lost", max_lost});
    client_->ClickThrough({"Skip for now"});
    client_->Await("Popular");
  }

  android::Adb adb() const {
    const android::Host& host = simulation_.host();
    return {host.adb_port, android::Discover(host.discovery).begin()->first};
  }

  // Empty while there is none, or adb cannot tell.
  std::string Pid(const std::string& process) const {
    try {
      const std::string line = adb().Shell({"pidof", process}).output;
      return line.substr(0, line.find('\n'));
    } catch (const std::runtime_error&) {
      return "";
    }
  }

  // Causes a mishap that ends the agent, whose pid it is given, and waits for the next agent.
  void ReplaceAgentBy(const std::function<void(const std::string&)>& mishap) {
    std::string before;
    ASSERT_TRUE(Eventually([&] { return !(before = Pid("app_process")).empty(); }));
    mishap(before);
    const auto replaced = [&] {
      const std::string now = Pid("app_process");
      return !now.empty() && now != before;
    };
    ASSERT_TRUE(Eventually(replaced)) << output();
  }

  void ExpectTheAppToAnswer() { EXPECT_TRUE(client_->Insist("Profile", "My gear")) << output(); }

  void SurviveTheAgentsDeath() {
    ReplaceAgentBy([&](const std::string& agent) { adb().Shell({"kill", "-9", agent}); });
    ExpectTheAppToAnswer();
  }

  const android::Simulation simulation_{
      {.program = BuiltProgram("troop-sim"),
       .arguments = {"--no-latency", "--no-faults", "--reboot-time=400"}}};
};

TEST_F(RunningEmulator, GetsAnotherAgentWhenOneDies) {
  Attach("0");
  SurviveTheAgentsDeath();
  ExpectOnlyTimeWasLost();
  EXPECT_GT(summary()["degraded_seconds"], 0);
}

TEST_F(RunningEmulator, MayLoseAsMuchTimeAsIsAllowed) {
  Attach("100");
  SurviveTheAgentsDeath();
  client_->Call({4});
  ExpectEnd(0);
  EXPECT_EQ(summary()["status"], "clean");
  EXPECT_GT(summary()["degraded_seconds"], 0);
}

TEST_F(RunningEmulator, OutlivesItsAdbServer) {
  Attach("0");
  ReplaceAgentBy([&](const std::string&) { kill(simulation_.pids()[1], SIGKILL); });
  ExpectTheAppToAnswer();
  ExpectOnlyTimeWasLost();
}

TEST_F(RunningEmulator, IsTakenUpAgainAfterAReboot) {
  Attach("0");
  EXPECT_THROW(adb().Shell({"reboot"}), std::runtime_error);
  ASSERT_TRUE(Says("is back")) << output();
  ExpectTheAppToAnswer();
  ExpectOnlyTimeWasLost();
  ExpectARenewal();
}

TEST_F(RunningEmulator, IsRenewedWhenAndroidStartsOver) {
  Attach("0");
  adb().Sample({"su", "root", "kill", "-9", Pid("system_server")}, std::chrono::seconds(30));
  ASSERT_TRUE(Says("is back")) << output();
  ExpectTheAppToAnswer();
  ExpectOnlyTimeWasLost();
  ExpectARenewal();
}

TEST_F(Recovery, FollowsARestartedEmulatorToItsNewDiscoveryFile) {
  const android::Simulation simulation(
      {.program = BuiltProgram("troop-sim"), .arguments = {"--no-latency", "--reboot-time=400"}});
  const auto [serial, endpoint] = *android::Discover(simulation.host().discovery).begin();
  const auto publish = [&](std::string_view name, int console_port, std::string_view token) {
    return Write(name,
                 fmt::format("port.serial={}\ngrpc.port=1\ngrpc.token={}\n", console_port, token));
  };
  environment_["ANDROID_ADB_SERVER_PORT"] = std::to_string(simulation.host().adb_port);
  Begin({"-p", "dev.troop.demo", "--max-lost=0", "--serial", serial, "--grpc",
         std::to_string(endpoint.grpc_port), "--grpc-token-file",
         publish("pid_1.ini", 5554, endpoint.token)});
  client_->Await("Skip for now");

  last_write_time(publish("pid_1.ini", 5554, "stale"),
                  std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  publish("pid_2.ini", 5554, endpoint.token);
  publish("pid_3.ini", 5556, "anothers");
  EXPECT_THROW(android::Adb(simulation.host().adb_port, serial).Shell({"reboot"}),
               std::runtime_error);
  ASSERT_TRUE(Says("is back")) << output();
  ExpectOnlyTimeWasLost();
}

TEST_F(Recovery, ReplacesAnEmulatorThatIsKilled) {
  MakeAvd(Scratch(""));
  environment_.insert({{"HOME", Scratch("")},
                       {"XDG_RUNTIME_DIR", Scratch("")},
                       {"ANDROID_AVD_HOME", Scratch(".android/avd")},
                       {"ANDROID_ADB_SERVER_PORT", std::to_string(android::FreePort())}});
  Begin({"-p", "dev.troop.demo", "--max-lost=0", "--avd=Pixel", "--emulator",
         Killable(BuiltProgram("troop-sim")), "--emulator-arg=--no-latency"});
  client_->ClickThrough({"Skip for now"});

  ASSERT_NO_FATAL_FAILURE(KillAndAwaitAnother());
  EXPECT_TRUE(client_->Insist("Skip for now", "Popular"));
  ExpectOnlyTimeWasLost();
  ExpectARenewal();
}

class RunningBrowser : public Recovery {
 protected:
  void SetUp() override {
    Begin({"--web", server_.Url("/"), "--max-lost=0", "--max-load=0", "--browser",
           Killable("$(command -v chromium-headless-shell || echo chromium)"),
           "--browser-arg=--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"});
    ASSERT_TRUE(client_->Insist("Press", "Hit"));
  }

  const WebServer server_{WebServer::Pages{{"/", {R"html(<!doctype html>
    <meta name=viewport content='width=device-width'>
    <button onclick="this.textContent = 'Hit'">Press</button>)html"}}}};
};

TEST_F(RunningBrowser, LosesTheTimeForWhichItStandsStill) {
  Signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::seconds(6));  // the length of the mishap
  Signal(SIGCONT);
  ExpectOnlyTimeWasLost();
  EXPECT_GT(summary()["lost_seconds"], 0);
}

TEST_F(RunningBrowser, IsReplacedIfItCrashes) {
  ASSERT_NO_FATAL_FAILURE(KillAndAwaitAnother());
  client_->Await("Press");
  EXPECT_TRUE(client_->Insist("Press", "Hit"));
  ExpectOnlyTimeWasLost();
  ExpectARenewal();
}

}  // namespace
}  // namespace troop::testing
