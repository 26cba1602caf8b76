// `troop doctor`, on devices that are healthy and on ones with something really wrong.

#include <csignal>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "emulator/android/adb.h"
#include "emulator/android/agent_guest.h"
#include "emulator/android/discovery.h"
#include "emulator/android/simulation.h"
#include "tests/harness/cli/simulated_test.h"
#include "tests/testing/avd.h"
#include "tests/testing/web_server.h"

namespace troop::testing {
namespace {

using android::Simulation;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::StartsWith;

class Doctor : public SimulatedTest {
 protected:
  CommandResult Typed(const Words& flags) const {
    return RunCommand(Words{BuiltProgram("troop"), "doctor"} + flags, environment_);
  }

  // Gives the names of the checks that failed. Each must have a fix, and set the exit status.
  Words Failures(const Words& flags) {
    const CommandResult result = Typed(flags + Words{"--json"});
    report_ = Json::parse(result.out);
    Words failures;
    for (const Json& subject : report_["subjects"]) {
      for (const Json& check : subject["checks"]) {
        if (check["status"] != "failed") continue;
        failures.push_back(check["name"]);
        EXPECT_TRUE(check["fix"].is_string()) << check;
      }
    }
    EXPECT_EQ(result.status, failures.empty() ? 0 : 3) << result.out << result.err;
    return failures;
  }

  Words FailuresOfSim(const Words& flags) {
    Words words = Sim(flags + Words{"--no-latency"});
    std::erase(words, "--seed=1");
    return Failures(words);
  }

  // The last check of that name, as "STATUS: DETAIL".
  std::string Said(const std::string& name) const {
    std::string said;
    for (const Json& subject : report_["subjects"]) {
      for (const Json& check : subject["checks"]) {
        if (check["name"] == name) said = TextOf(check, "status") + ": " + TextOf(check, "detail");
      }
    }
    return said;
  }

  // Makes its emulators those that the user has running.
  const android::Host& Running(int count, const Words& flags = {}) {
    const android::Host& host =
        simulation_.emplace(Simulation::Options{BuiltProgram("troop-sim"), count, flags}).host();
    environment_["ANDROID_ADB_SERVER_PORT"] = std::to_string(host.adb_port);
    environment_["XDG_RUNTIME_DIR"] = host.discovery.parent_path().parent_path();
    return host;
  }

  static Words Pixel(const Words& flags) {
    return Words{"--avd=Pixel", "--emulator", BuiltProgram("troop-sim")} + flags;
  }

  std::map<std::string, std::string> environment_ = {
      {"HOME", Scratch("")},
      {"XDG_RUNTIME_DIR", Scratch("")},
      {"ANDROID_HOME", ""},
      {"ANDROID_SDK_ROOT", ""},
      {"ANDROID_AVD_HOME", Scratch(".android/avd")},
      {"ANDROID_ADB_SERVER_PORT", std::to_string(android::FreePort())},
      {"ADB_EMU", "0"},
      {"ADB_USB", "0"},
      {"ADB_MDNS", "0"}};
  std::optional<Simulation> simulation_;
  Json report_;
};

TEST_F(Doctor, PassesAHealthyEmulatorAndLeavesItAsItWas) {
  EXPECT_THAT(FailuresOfSim({}), IsEmpty()) << report_;
  for (const char* name : {"adb", "adb shell", "logcat", "gRPC", "UiAutomation", "agent", "app",
                           "screen", "tap", "tap, rotated", "key", "text", "frames"}) {
    EXPECT_THAT(Said(name), StartsWith("ok")) << name;
  }
  EXPECT_THAT(Said("build"), HasSubstr("Android 14, API 34"));
  EXPECT_THAT(Said("frames"), HasSubstr("360x800"));
  EXPECT_EQ(Simulated("gestures"), 2);
  EXPECT_EQ(Simulated("status_bar_touches"), 2);
  EXPECT_EQ(Simulated("clears"), 0);
  EXPECT_EQ(devices()[0]["settings"]["pose"], 0);
}

TEST_F(Doctor, ProvesTheAimHoweverTheDisplayIsTurned) {
  for (const char* rotation : {"--rotation=1", "--rotation=2", "--rotation=3"}) {
    EXPECT_THAT(FailuresOfSim({rotation}), IsEmpty()) << report_;
    EXPECT_THAT(Said("tap, rotated"), StartsWith("ok")) << rotation;
  }
}

TEST_F(Doctor, ChecksAPhoneOnlyIfItIsNamed) {
  Running(1, {"--phone"});
  const std::string serial = simulation_->phones().at(0);
  EXPECT_THAT(Failures({"--serial", serial}), IsEmpty()) << report_;
  EXPECT_THAT(Said("tap, rotated"), StartsWith("ok"));
  EXPECT_THAT(Said("frames"), HasSubstr("from screenrecord"));
  EXPECT_THAT(Said("text"), StartsWith("skipped"));
  const android::Adb adb(simulation_->host().adb_port, serial);
  EXPECT_THAT(adb.Shell({"dumpsys", "window"}).output, HasSubstr("mRotation=0"));

  EXPECT_THAT(Failures({}), IsEmpty());
  EXPECT_THAT(Said("adb server"), HasSubstr("emulators: 0, other devices: 1"));
  EXPECT_EQ(report_["subjects"].size(), 1);
}

TEST_F(Doctor, FindsInputThatIsLostOrMisplaced) {
  EXPECT_THAT(FailuresOfSim({"--drop-input=1"}), ElementsAre("tap", "key", "text"));
  EXPECT_THAT(Said("tap"), HasSubstr("Android saw no touch"));

  EXPECT_THAT(FailuresOfSim({"--touch-offset=30"}), ElementsAre("tap"));
  EXPECT_THAT(Said("tap"), ContainsRegex("aimed at 378,[0-9]+, landed at 408,"));

  EXPECT_THAT(FailuresOfSim({"--phone", "--forbid-input"}), IsSupersetOf({"tap", "key"}));
  EXPECT_THAT(Said("tap"), HasSubstr("USB debugging (Security settings)"));
}

TEST_F(Doctor, WarnsOfWhatItCannotProve) {
  EXPECT_THAT(FailuresOfSim({"--hide-touches", "--no-release-count", "--root"}), IsEmpty());
  for (const char* name : {"tap", "agent", "adb shell"}) {
    EXPECT_THAT(Said(name), StartsWith("warning")) << name;
  }
}

TEST_F(Doctor, LetsNoFailureHideAnother) {
  EXPECT_THAT(FailuresOfSim({"--no-logd", "--no-agent", "--no-frames"}),
              ElementsAre("logcat", "agent", "frames"));
  EXPECT_THAT(Said("app"), StartsWith("ok"));
  EXPECT_EQ(Said("tap"), "skipped: it needs the agent");
}

TEST_F(Doctor, NamesTheToolThatHoldsUiAutomation) {
  EXPECT_THAT(FailuresOfSim({"--appium"}), ElementsAre("UiAutomation"));
  EXPECT_THAT(Said("UiAutomation"), HasSubstr("io.appium.uiautomator2.server (pid 977)"));
}

TEST_F(Doctor, ChecksEveryRunningEmulatorAndWakesNone) {
  const android::Host& host = Running(2, {"--asleep"});
  const android::Adb adb(host.adb_port, android::Discover(host.discovery).begin()->first);
  const android::StartedAgent another_troop = android::StartAgent(adb);
  EXPECT_THAT(Failures({}), ElementsAre("UiAutomation"));
  EXPECT_EQ(report_["subjects"].size(), 3);
  EXPECT_EQ(Said("tap"), "skipped: the screen is off or locked");
  EXPECT_THAT(adb.Shell({"dumpsys", "power"}).output, HasSubstr("Asleep"));
}

TEST_F(Doctor, GoesOnPastAMissingDeviceOrApp) {
  const std::string serial = android::Discover(Running(1).discovery).begin()->first;
  EXPECT_THAT(Failures({"--serial", "gone," + serial, "-p", "dev.troop.dem"}),
              ElementsAre("connection", "app"));
  EXPECT_THAT(Said("app"), HasSubstr("did you mean dev.troop.demo?"));
  EXPECT_THAT(Said("tap"), StartsWith("ok"));
}

TEST_F(Doctor, FindsAWrongTokenAndDoesNotShowIt) {
  const android::Endpoint endpoint = android::Discover(Running(1).discovery).begin()->second;
  environment_["TROOP_GRPC_TOKEN"] = "stale-token";
  EXPECT_THAT(Failures({fmt::format("--serial=127.0.0.1:{}", endpoint.console_port + 1),
                        fmt::format("--grpc={}", endpoint.grpc_port)}),
              ElementsAre("gRPC"));
  EXPECT_THAT(Said("key"), StartsWith("ok"));
  EXPECT_THAT(report_.dump(), Not(HasSubstr("stale-token")));
}

TEST_F(Doctor, GivesUpOnAFrozenDevice) {
  Running(1);
  kill(simulation_->pids().front(), SIGSTOP);
  EXPECT_THAT(Failures({"--patience=500ms"}), ElementsAre("connection"));
  EXPECT_EQ(Said("connection"), "failed: no answer in 0.5 s");
  kill(simulation_->pids().front(), SIGCONT);
}

TEST_F(Doctor, BootsOneEmulatorOfAnAvdAndRestoresItsSnapshot) {
  const auto folder = MakeAvd(Scratch(""));
  EXPECT_THAT(Failures(Pixel({"--snapshot=signed-in", "-j1000"})), IsEmpty()) << report_;
  EXPECT_EQ(report_["subjects"].size(), 2);
  EXPECT_THAT(Said("AVD Pixel"), AllOf(StartsWith("warning"), HasSubstr("hw.keyboard=no")));
  EXPECT_THAT(report_.dump(), HasSubstr("Set hw.keyboard=yes in ~/.android/avd/Pixel.avd/"));
  EXPECT_THAT(Said("-j 1000"), StartsWith("warning"));
  EXPECT_EQ(Said("snapshot"), "ok: signed-in was restored");

  std::ofstream(folder / "config.ini", std::ios::app) << "hw.keyboard=no\nhw.keyboard = Yes\n";
  EXPECT_THAT(Failures(Pixel({"--snapshot=stale"})), ElementsAre("boot"));
  EXPECT_THAT(Said("AVD Pixel"), StartsWith("ok"));
  EXPECT_THAT(Said("boot"), HasSubstr("did not load the snapshot stale"));

  EXPECT_THAT(Failures(Pixel({"--emulator-arg=--no-kvm"})), ElementsAre("boot"));
  EXPECT_THAT(Said("boot"), HasSubstr("hardware acceleration"));
}

TEST_F(Doctor, FailsOnlyForWhatTheTargetNeeds) {
  EXPECT_THAT(Failures({}), IsEmpty()) << report_;
  EXPECT_THAT(Failures({"-p", "dev.troop.demo"}), ElementsAre("connection"));
  EXPECT_THAT(Said("connection"), HasSubstr("no emulator is running"));
  environment_["PATH"] = Scratch("");
  EXPECT_THAT(Failures({}), ElementsAre("adb"));
  EXPECT_THAT(Failures({"--avd=Pixel"}), ElementsAre("adb", "emulator"));
  EXPECT_THAT(Failures({"--web=http://127.0.0.1:1/"}), ElementsAre("Chromium"));
}

TEST_F(Doctor, ChecksAPageAndKeepsItsAddressesSecrets) {
  const WebServer server(WebServer::Pages{{"/", {"<title>Form</title><input>"}}});
  EXPECT_THAT(Failures({"--web", server.Url("/")}), IsEmpty()) << report_;
  for (const char* name : {"Chromium", "screen", "tap", "text", "frames"}) {
    EXPECT_THAT(Said(name), StartsWith("ok")) << name;
  }
  const auto dead = fmt::format("http://me:sesame@127.0.0.1:{}/?key=sesame", android::FreePort());
  EXPECT_THAT(Failures({"--web", dead}), ElementsAre("connection"));
  EXPECT_THAT(report_.dump(), Not(HasSubstr("sesame")));
}

TEST_F(Doctor, PrintsAlignedTextThatCannotSteerATerminal) {
  const auto browser =
      Write("browser", "#!/bin/sh\nprintf 'Evil \\033[2J %s' \"$HOME\"x; exit 1\n");
  permissions(browser, std::filesystem::perms::owner_all);
  const CommandResult result = Typed({"--web=http://127.0.0.1:1/", "--browser", browser});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, ContainsRegex("^Host\n  ok       troop +[0-9]+ ms  [0-9]"));
  EXPECT_THAT(result.out, ContainsRegex("\n  failed   Chromium .* Evil  .2J ~/x\n +fix:  Install"));
  EXPECT_THAT(result.out, Not(HasSubstr(Scratch("").parent_path().string())));
}

TEST_F(Doctor, RefusesBadInput) {
  MakeAvd(Scratch(""));
  ExpectRefusal(Typed({"--patience=soon"}), 2, "is not a time");
  ExpectRefusal(Typed({"-j2"}), 2, "-j needs");
  ExpectRefusal(Typed(Pixel({"--snapshot=x"})), 2, "there are signed-in, stale");
  ExpectRefusal(Typed({"--serial=a,b", "--grpc=1"}), 2, "one --grpc for each --serial");
  ExpectRefusal(Typed({"--apk", Scratch("none.apk")}), 2, "none.apk");
}

}  // namespace
}  // namespace troop::testing
