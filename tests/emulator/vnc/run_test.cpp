#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "emulator/android/adb.h"
#include "emulator/android/simulation.h"
#include "emulator/android/socket.h"
#include "emulator/patience.h"
#include "tests/emulator/vnc/rig.h"
#include "tests/harness/cli/simulated_test.h"
#include "tests/imaging/pixels.h"

namespace troop::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::Not;
using vnc::Desktop;
using vnc::Eventually;

class VncRun : public SimulatedTest {
 protected:
  void Start(const Desktop& desktop, const Words& flags) {
    troop_.emplace(ChildProcess::Options{.command = Words{BuiltProgram("troop"), "run", "-o", run(),
                                                          "--vnc", desktop.address(), "--rate=200",
                                                          "--duration=1h", "--only=tap"} +
                                                    flags});
  }

  int Stop() {
    kill(troop_->pid(), SIGINT);
    Eventually([&] { return troop_->ExitStatus().has_value(); });
    return troop_->ExitStatus().value();
  }

  static void AwaitClicks(const Desktop& desktop, std::size_t more) {
    const std::size_t wanted = desktop.Heard("down").size() + more;
    Eventually([&] { return desktop.Heard("down").size() >= wanted; });
  }

  bool HasFinding() const {
    return exists(run() / "summary.json") && !summary()["findings"][0]["dir"].is_null();
  }

 private:
  std::optional<ChildProcess> troop_;
};

TEST_F(VncRun, CountsWhatTheProgramCountsAndKeepsOffBlockedAreas) {
  const Desktop desktop("pages", "sesame");
  Write("max.widget.black", R"([{"bounds": "[0,0][320,480]"}])");
  const CommandResult result =
      RunCommand({BuiltProgram("troop"), "run", "-o", run(), "--vnc", desktop.address(), "--rate=0",
                  "--actions=400", "--seed=1", "--config", Scratch("")},
                 {{"TROOP_VNC_PASSWORD", "sesame"}});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, Not(HasSubstr("widget to act on")));
  EXPECT_THAT(result.out + result.err + ReadFile(run() / "summary.json"), Not(HasSubstr("sesame")));
  EXPECT_EQ(summary()["actions"], 400);
  EXPECT_GT(Performed("text"), 0);
  EXPECT_GT(summary()["coverage"]["states"], 1);

  const int clicks = Performed("tap") + 2 * Performed("double-tap") + Performed("long-press") +
                     Performed("swipe") + Performed("text") + 3 * Performed("pinch");
  Eventually([&] { return std::ssize(desktop.Heard("up")) >= clicks; });
  EXPECT_EQ(desktop.Heard("down").size(), clicks);
  for (const std::string& line : desktop.Heard("down")) {
    EXPECT_GE(std::stoi(line.substr(line.rfind(' '))), 320) << line;
  }
}

TEST_F(VncRun, FilmsAProgramThatFreezes) {
  const Desktop desktop;
  Start(desktop, {"--vnc-freeze=500ms", "--backtrack=5"});
  // On a starved host, troop may need more than one try to see the program answer.
  Eventually([&] {
    AwaitClicks(desktop, 400);
    const vnc::Halt halt(desktop.pad());
    return WaitFor([&] { return HasFinding(); }, 15s);
  });
  Stop();
  const Json finding = summary()["findings"][0];
  EXPECT_EQ(finding["kind"], "hang");
  EXPECT_EQ(finding["title"], "Screen froze");
  ExpectWholeFolder(finding);
  const std::filesystem::path folder = run() / finding["dir"].get<std::string>();
  const Image last = ReadImages(folder / "backtrack.mp4").back();
  EXPECT_LT(Distance(last.At({last.size.width / 2, last.size.height / 2}), {0x20, 0x60, 0xc0}), 80);
}

TEST_F(VncRun, FindsNothingOnAnInertScreen) {
  const Desktop desktop("inert");
  const CommandResult result = Run(
      {"--vnc", desktop.address(), "--vnc-freeze=1ms", "--rate=0", "--only=tap", "--actions=500"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("ignores input"));
  EXPECT_EQ(summary()["coverage"]["states"], 1);
}

TEST_F(VncRun, GoesOnAfterTheServerIsKilledAndRestarted) {
  Desktop desktop;
  Start(desktop, {});
  AwaitClicks(desktop, 50);
  desktop.Kill();
  desktop.Start();
  AwaitClicks(desktop, 50);
  Stop();
  EXPECT_GE(summary()["recoveries"], 1);
  EXPECT_TRUE(summary()["findings"].empty());
}

TEST_F(VncRun, LosesTheTimeForWhichTheServerStandsStill) {
  const Desktop desktop;
  Start(desktop, {"--max-load=0"});
  AwaitClicks(desktop, 50);
  {
    const vnc::Halt halt(desktop.server());
    std::this_thread::sleep_for(4s);  // the length of the mishap
  }
  AwaitClicks(desktop, 50);
  Stop();
  EXPECT_GT(summary()["lost_seconds"], 0);
  EXPECT_EQ(summary()["degraded_seconds"], 0);
}

TEST_F(VncRun, TakesMaximsCommandLine) {
  const Desktop desktop;
  const CommandResult result = Troop({"monkey", "--vnc", desktop.address(), "--config", Scratch(""),
                                      "--output-directory", run(), "-s", "1", "60"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("Events injected: 60"));
  Eventually([&] { return !desktop.Heard("key").empty(); });
}

TEST_F(VncRun, IsExaminedByTheDoctorWithNoClick) {
  const Desktop desktop;
  const CommandResult result = Troop({"doctor", "--vnc", desktop.address()});
  EXPECT_THAT(result.out, HasSubstr("Shift was delivered"));
  Eventually([&] { return !desktop.Heard("key Shift_L").empty(); });
  EXPECT_TRUE(desktop.Heard("down").empty());
}

TEST_F(VncRun, FailsTheDoctorWithoutAnAbsolutePointer) {
  const vnc::Machine machine(/*absolute_pointer=*/false);
  const CommandResult result = Troop({"doctor", "--vnc", machine.address()});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, ::testing::ContainsRegex("failed +pointer .*usb-tablet"));
}

TEST_F(VncRun, IsIncompleteIfItsServerShowsAnotherDevice) {
  const int port = android::FreePort();
  const android::Simulation shown({.program = BuiltProgram("troop-sim"),
                                   .arguments = {"--phone", "--vnc", std::to_string(port)}});
  const android::Simulation tested(
      {.program = BuiltProgram("troop-sim"), .arguments = {"--no-faults", "--no-latency"}});
  const int adb_port = tested.host().adb_port;
  const CommandResult result =
      RunCommand({BuiltProgram("troop"), "run", "-o", run(), "-p", "dev.troop.demo", "--vnc",
                  vnc::Loopback(port), "--serial", android::ListDevices(adb_port).begin()->first,
                  "--only=tap", "--rate=0", "--no-video", "--seed=1", "--duration=3s"},
                 {{"ANDROID_ADB_SERVER_PORT", std::to_string(adb_port)}, {"HOME", Scratch("")}});
  EXPECT_EQ(result.status, 3) << result.err;
  EXPECT_EQ(Performed("tap"), 0);
  // A starved troop may have sent none in time.
  EXPECT_TRUE(summary()["lost_seconds"] > 0 || summary()["unconfirmed_actions"] < 2) << summary();
}

TEST_F(VncRun, ReadsAPasswordAsWindowsSavesItButNotAsVncpasswdDoes) {
  const Desktop desktop("marks", "sesame");
  const auto run_with = [&](std::string_view bytes) {
    return Run(
        {"--vnc", desktop.address(), "--actions=1", "--vnc-password-file", Write("word", bytes)});
  };
  ExpectRefusal(run_with("\xdb\xd8\x3c\xfd\x72\x7a\x74\x58"), 2, "as plain text");
  ExpectRefusal(run_with("sesame \r\n"), 2, "ends in a space");
  EXPECT_EQ(run_with("\uFEFFsesame\r\n").status, 0);
}

TEST_F(VncRun, RefusesBadInput) {
  const Desktop desktop("marks", "sesame");
  const Words target = {"--vnc", desktop.address()};
  ExpectRefusal(Run(target + Words{"--vnc-password-file", Write("word", "barley")}), 2,
                "refused the password");
  ExpectRefusal(Run(target + target), 2, "twice");
  ExpectRefusal(Run(target + Words{"--strategy=dfs"}), 2, "only pixels");
  ExpectRefusal(Run(target + Words{"--only=intent"}), 2, "need an Android app");
  ExpectRefusal(Run(target + Words{"-p", "a.b"}), 2, "add --serial");
  ExpectRefusal(Run(target + Words{"--sim"}), 2, "excludes");
  ExpectRefusal(Run(target + Words{"-p", "a.b", "--serial=a,b"}), 2, "a --serial of its own");
  Write("max.widget.black", R"([{"xpath": "//*[@text='Quit']"}])");
  ExpectRefusal(Run(target + Words{"--config", Scratch("")}), 2, "name no widget");
}

TEST_F(VncRun, TouchesAndFilmsAndroidOnASmallerMonitorThatDoesNotTurn) {
  const int port = android::FreePort();
  std::optional<android::Simulation> simulation;
  simulation.emplace(android::Simulation::Options{
      .program = BuiltProgram("troop-sim"),
      .arguments = {"--vnc", std::to_string(port), "--rotation", "1", "--no-faults", "--no-latency",
                    "--watch-area", "0,0,1200,1080", "--stats", Scratch("stats.json")}});
  const int adb_port = simulation->host().adb_port;
  Write("max.widget.black", R"([{"bounds": "[0,0][1200,1080]"}])");
  Write("max.config", "max.takeScreenShot=true\n");
  const CommandResult result = RunCommand(
      {BuiltProgram("troop"), "run", "-o", run(), "-p", "dev.troop.demo", "--vnc",
       vnc::Loopback(port), "--serial", android::ListDevices(adb_port).begin()->first, "--rate=0",
       "--only=tap,swipe", "--actions=80", "--seed=1", "--config", Scratch("")},
      {{"ANDROID_ADB_SERVER_PORT", std::to_string(adb_port)}, {"HOME", Scratch("")}});
  simulation.reset();
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(summary()["actions"], Simulated("inputs"));
  EXPECT_EQ(Simulated("frames"), 0);  // by gRPC
  EXPECT_EQ(Simulated("status_bar_touches"), 0);
  const Json watched = devices()[0].at("watched_fingers");
  for (const Json& count : watched) EXPECT_EQ(count, 0);

  int sideways = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(run() / "steps")) {
    if (file.path().extension() != ".png") continue;
    const Size size = ReadImages(file).front().size;
    sideways += size.width > size.height ? 1 : 0;
  }
  EXPECT_GT(sideways, 0);
}

}  // namespace
}  // namespace troop::testing
