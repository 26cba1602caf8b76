#include <algorithm>
#include <csignal>
#include <set>

#include "emulator/android/adb.h"
#include "emulator/android/simulation.h"
#include "emulator/child_process.h"
#include "emulator/patience.h"
#include "tests/harness/cli/api_test.h"
#include "tests/imaging/pixels.h"

namespace troop::testing {
namespace {

using namespace std::chrono_literals;

// Runs troop as on a desk: the phone and the adb server are there before it.
class PhoneRun : public ApiTest {
 protected:
  void PlugIn(const Words& flags) {
    simulation_.emplace(android::Simulation::Options{
        .program = BuiltProgram("troop-sim"),
        .arguments = flags + Words{"--phone", "--no-latency", "--stats", Scratch("stats.json")}});
  }
  void Unplug() { simulation_.reset(); }

  std::string serial() const { return simulation_->phones().front(); }
  android::Adb adb() const { return {simulation_->host().adb_port, serial()}; }

  Words Command(const Words& flags) const {
    return Words{"/usr/bin/env",
                 "ANDROID_ADB_SERVER_PORT=" + std::to_string(simulation_->host().adb_port),
                 "XDG_RUNTIME_DIR=" + Scratch("").string(),
                 BuiltProgram("troop"),
                 "run",
                 "-o",
                 run(),
                 "-p",
                 "dev.troop.demo",
                 "--seed=1",
                 "--rate=0"} +
           flags;
  }
  int StartApi() {
    return Start({"-p", "dev.troop.demo", "--serial", serial()},
                 {{"ANDROID_ADB_SERVER_PORT", std::to_string(simulation_->host().adb_port)},
                  {"XDG_RUNTIME_DIR", Scratch("")}});
  }
  Words OnPhone(const Words& flags) const { return Command(Words{"--serial", serial()} + flags); }

 private:
  std::optional<android::Simulation> simulation_;
};

TEST_F(PhoneRun, CountsWhatThePhoneCountsAndIsTouchedOnlyByName) {
  PlugIn({"--no-faults", "--encoder-side=400", "--record-limit=2"});
  const CommandResult named = RunCommand(
      OnPhone({"--actions=40", "--only=tap,double-tap,long-press,swipe,pinch,key,text,back"}));
  ASSERT_EQ(named.status, 0) << named.err;
  const Json counted = summary();
  remove_all(run());
  ExpectRefusal(RunCommand(Command({"--actions=10"})), 3, "no emulator is running");
  Unplug();
  EXPECT_EQ(counted["actions"], 40);
  EXPECT_EQ(Simulated("inputs"), 40 + counted["actions_by_kind"]["double-tap"].get<int>());
}

// The demo's toolbar is green, and nothing that troop draws is.
bool IsGreen(Rgb colour) { return colour.green > colour.red + 60 && colour.green > colour.blue; }

bool HasGreenInColumn(const Image& image, int x) {
  for (int y = 0; y < image.size.height; ++y) {
    if (IsGreen(image.At({x, y}))) return true;
  }
  return false;
}

bool ShowsTheDemo(const Image& image) { return HasGreenInColumn(image, image.size.width / 2); }

TEST_F(PhoneRun, FilmsAPlantedFault) {
  PlugIn({"--record-limit=2"});
  const ChildProcess troop({.command = OnPhone({"--only=tap,back", "--duration=1h"})});
  std::set<std::string> watched;
  const auto is_filmed = [&](const Json& finding) {
    if (finding["dir"].is_null() || !watched.insert(finding["dir"]).second) return false;
    const std::filesystem::path folder = run() / finding["dir"].get<std::string>();
    return std::ranges::any_of(ReadImages(folder / "backtrack.mp4"), ShowsTheDemo);
  };
  const auto filmed = [&] {
    if (!exists(run() / "summary.json")) return false;
    const Json findings = summary()["findings"];
    return std::any_of(findings.begin(), findings.end(), is_filmed);
  };
  EXPECT_TRUE(WaitFor(filmed, 100s));
}

// A screenshot is stretched to the display, so only the toolbar's depth tells an old frame.
bool IsShotSideways(const Image& image) {
  return IsGreen(image.At({image.size.width * 2 / 3, image.size.height / 7}));
}

bool IsShotUpright(const Image& image) { return ShowsTheDemo(image) && !IsShotSideways(image); }

// A video that is so wide has margins beside an upright picture.
bool IsFilmedSideways(const Image& image) {
  return image.size.width >= 800 && HasGreenInColumn(image, image.size.width / 8);
}

TEST_F(PhoneRun, FilmsPastTheTimeLimitAndThroughATurn) {
  PlugIn({"--record-limit=1"});
  ApiClient client(StartApi());
  client.ClickThrough({"Skip for now"});
  ASSERT_TRUE(Eventually([&] { return IsShotUpright(Screenshot(client)); }));
  adb().Shell({"sleep", "1.3"});  // by the phone's own clock, that recording is over
  adb().Shell({"settings", "put", "system", "accelerometer_rotation", "0"});
  adb().Shell({"settings", "put", "system", "user_rotation", "1"});
  ASSERT_TRUE(Eventually([&] { return IsShotSideways(Screenshot(client)); }));

  client.ClickThrough({"Profile"});
  adb().Shell(
      {"am", "start", "-n", "dev.troop.demo/.TrackActivity", "-a", "android.intent.action.VIEW"});
  ASSERT_TRUE(Says("found on"));
  client.Call({4});
  ExpectEnd(1);
  const Json finding = summary()["findings"].at(0);
  ExpectWholeFolder(finding);
  const auto video = run() / finding["dir"].get<std::string>() / "backtrack.mp4";
  EXPECT_TRUE(std::ranges::any_of(ReadImages(video), IsFilmedSideways));
}

TEST_F(PhoneRun, GoesOnWithoutVideo) {
  PlugIn({"--no-faults", "--encoders=0"});
  const std::filesystem::path log = Write("log", "");
  ChildProcess troop({.command = OnPhone({"--only=long-press", "--duration=1h"}), .output = log});
  const auto warned = [&] {
    return ReadFile(log).find("codec instance). Going on without video") != std::string::npos;
  };
  const auto acted = [&] { return exists(run() / "summary.json") && summary()["actions"] > 0; };
  ASSERT_TRUE(WaitFor([&] { return warned() && acted(); }, 60s)) << ReadFile(log);
  EXPECT_FALSE(troop.ExitStatus());
}

TEST_F(PhoneRun, SaysHowToAllowInput) {
  for (const Words& flags : {Words{"--forbid-input"}, Words{"--forbid-input", "--no-agent"}}) {
    PlugIn(flags);
    const CommandResult result = RunCommand(OnPhone({"--only=tap", "--actions=5"}));
    EXPECT_EQ(result.status, 2);
    EXPECT_NE(result.err.find("USB debugging (Security settings)"), std::string::npos)
        << result.err;
    remove_all(run());
  }
}

TEST_F(PhoneRun, LeavesNoSettingChangedWhenItIsKilled) {
  PlugIn({"--no-faults", "--encoders=0"});
  const auto faked = [&] {
    try {
      return adb().Shell({"dumpsys", "battery"}).output.find("UPDATES STOPPED") !=
             std::string::npos;
    } catch (const std::runtime_error&) {
      return false;  // troop has yet to connect it
    }
  };
  ChildProcess troop({.command = OnPhone({"--only=system", "--events=battery", "--duration=1h"})});
  ASSERT_TRUE(WaitFor(faked, 60s));
  kill(troop.pid(), SIGKILL);
  EXPECT_TRUE(WaitFor([&] { return troop.ExitStatus() && !faked(); }, 60s));
  Unplug();
  EXPECT_EQ(devices()[0]["settings"]["battery"]["pretended"], false);
}

}  // namespace
}  // namespace troop::testing
