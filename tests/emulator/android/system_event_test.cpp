// System events through the Device, against troop-sim and the real adb server.

#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "emulator/android/errands/changes.h"
#include "emulator/patience.h"
#include "tests/emulator/android/rig.h"
#include "tests/emulator/android/servers.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using enum SystemEvent::Kind;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSubsetOf;
using ::testing::SizeIs;

const std::string kPackage(Simulation::kPackage);
constexpr auto kCamera = "android.permission.CAMERA";
constexpr auto kInApp = "/hierarchy[starts-with(@activity, 'dev.troop.demo/')]";

// A device whose settings are not the usual ones, so that putting back differs from resetting.
class Customised : public Rig {
 public:
  Customised() : Rig({"--no-faults", "--rotation", "3"}) {
    Reset();
    adb().Shell({"cmd", "uimode", "night", "auto"});
    adb().Shell({"settings", "put", "system", "font_scale", "1.15"});
    adb().Shell({"cmd", "locale", "set-app-locales", kPackage, "--locales", "fr-CA,en"});
    adb().Shell({"pm", "grant", kPackage, kCamera});
    adb().Shell({"svc", "data", "disable"});
  }

  void ChangeEverything() {
    for (const auto& [kind, value] : std::vector<SystemEvent>{{kRotate, "1"},
                                                              {kBattery, "15"},
                                                              {kBattery, "5"},
                                                              {kGps, "-16.8,180"},
                                                              {kDarkMode, "on"},
                                                              {kDarkMode, "off"},
                                                              {kFontScale, "2.0"},
                                                              {kLocale, "ar-EG"},
                                                              {kRevokePermission, kCamera},
                                                              {kNetwork, "on"},
                                                              {kNetwork, "off"}}) {
      EXPECT_EQ(Cause(kind, value).refusal, "") << Name(kind);
    }
    Find(kInApp);
    EXPECT_THAT(heard.faults, IsEmpty());
  }

  bool HasRecord() const { return !adb().Shell({"cat", Changes::kRecordPath}).failed(); }

  // Leaves the device no way to undo anything, as a SIGKILL would.
  void ChangeEverythingAndDie() {
    const int port = target.host.adb_port;
    device.reset();
    {
      const Relay relay(port);
      target.host.adb_port = relay.port();
      Reset();
      ChangeEverything();
    }
    device.reset();
    target.host.adb_port = port;
  }
};

nlohmann::json Untouched() { return Customised().Stats().at("settings"); }

TEST(SystemEvents, ReachTheDeviceAndLeaveTheAppInFront) {
  Rig rig({"--no-faults"});
  rig.Reset();
  for (const auto& [kind, value] : std::vector<SystemEvent>{{kBackground},
                                                            {kProcessDeath},
                                                            {kLowMemory, "RUNNING_LOW"},
                                                            {kCall, "+15555550123"},
                                                            {kSms, "it's 你好\n🙂"}}) {
    const ActionDone done = rig.Cause(kind, value);
    EXPECT_TRUE(done.confirmed) << Name(kind) << ": " << done.refusal;
    rig.Find(kInApp);
  }
  EXPECT_THAT(rig.heard.faults, IsEmpty());
  EXPECT_TRUE(rig.adb().Shell({"cat", Changes::kRecordPath}).failed());
  const nlohmann::json stats = rig.Stats();
  for (const char* event : {"home", "kill", "trim-memory", "call", "sms"}) {
    EXPECT_TRUE(stats["events"].contains(event)) << event;
  }
  EXPECT_EQ(stats["inputs"], 0);
  EXPECT_THAT(stats["settings"]["calls"], IsEmpty());
}

TEST(SystemEvents, AreRefusedWithTheReason) {
  Rig rig;
  rig.Reset();
  EXPECT_THAT(rig.Cause(kRevokePermission, kCamera).refusal, HasSubstr("is not granted"));
  rig.Cause(kLowMemory, "RUNNING_CRITICAL");
  EXPECT_THAT(rig.Cause(kLowMemory, "RUNNING_LOW").refusal, HasSubstr("trim level"));
  EXPECT_THAT(rig.Cause(kGps, "91,0").refusal, HasSubstr("not on Earth"));
  for (const auto& [kind, value] : std::vector<SystemEvent>{
           {kRotate, "4"}, {kBattery, "0"}, {kCall, "x"}, {kFontScale, "0"}, {kLocale, "--user"}}) {
    EXPECT_THAT(rig.Cause(kind, value).refusal, HasSubstr("cannot take"));
  }
}

TEST(SystemEvents, TurnTheDisplayUnlessAutoRotateIsOff) {
  Rig rig;
  rig.Reset();
  EXPECT_EQ(rig.Cause(kRotate, "3").refusal, "");
  rig.Find("/hierarchy[@rotation=3]");
  rig.adb().Shell({"settings", "put", "system", "accelerometer_rotation", "0"});
  const ActionDone done = rig.Cause(kRotate, "1");
  EXPECT_THAT(done.refusal, HasSubstr("auto-rotate is off"));
  EXPECT_FALSE(done.confirmed || done.doubtful);
}

TEST(SystemEvents, FindACrashOnRestoreButNotOnReturn) {
  Rig rig({"--launch-time", "100"});
  rig.Reset();
  for (const std::string text : {"Skip for now", "Trips", "Plan a trip"}) {
    rig.Perform(rig.Aim(ActionKind::kTap, "//node[@text='" + text + "']"));
  }
  rig.Find("/hierarchy[contains(@activity, 'PlanActivity')]");
  EXPECT_TRUE(rig.Cause(kBackground).confirmed);
  EXPECT_THAT(rig.heard.faults, IsEmpty());
  EXPECT_TRUE(rig.Cause(kProcessDeath).confirmed);
  rig.Await([&] { return !rig.heard.faults.empty(); });
  ASSERT_THAT(rig.heard.faults, SizeIs(1));
  EXPECT_EQ(rig.heard.faults[0].kind, FaultKind::kJava);
}

TEST(SystemEvents, AreUndoneByARestartButNotByAResume) {
  Customised rig;
  rig.ChangeEverything();
  rig.Reset(ResetKind::kResume);
  EXPECT_TRUE(rig.HasRecord());
  rig.Reset(ResetKind::kRestart);
  EXPECT_FALSE(rig.HasRecord());
  EXPECT_EQ(rig.Stats().at("settings"), Untouched());
}

TEST(SystemEvents, AreUndoneWhenTheDeviceIsDestroyed) {
  Customised rig;
  rig.ChangeEverything();
  rig.Perform({.kind = ActionKind::kSystem, .event = {kCall, "5550123"}});
  const auto rings = [&] {
    return rig.adb().Shell({"cat", Changes::kRecordPath}).output.find("5550123") !=
           std::string::npos;
  };
  WaitFor(rings, 1s);  // the test holds either way
  EXPECT_EQ(rig.Stats().at("settings"), Untouched());
}

TEST(SystemEvents, OutlastAKill) {
  Customised rig;
  rig.ChangeEverythingAndDie();
  const nlohmann::json settings = rig.Stats().at("settings");
  EXPECT_EQ(settings["pose"], 1);
  EXPECT_EQ(settings["battery"]["level"], 5);
  EXPECT_EQ(settings["battery"]["present"], true);
  EXPECT_EQ(settings["gps"]["latitude"], -16.8);
  EXPECT_EQ(settings["night_mode"], "no");
  EXPECT_EQ(settings["system"]["font_scale"], "2.0");
  EXPECT_EQ(settings["global"]["wifi_on"], "0");
  EXPECT_EQ(settings["packages"][kPackage]["locales"], "ar-EG");
  EXPECT_THAT(settings["packages"][kPackage]["granted"], IsEmpty());
}

TEST(SystemEvents, AreUndoneAtTheNextStartAfterAKill) {
  Customised rig;
  rig.ChangeEverythingAndDie();
  rig.Reset(ResetKind::kResume);
  EXPECT_FALSE(rig.HasRecord());
  EXPECT_EQ(rig.Stats().at("settings"), Untouched());
}

TEST(SystemEvents, StayOnRecordUntilTheyCanBeUndone) {
  Rig rig;
  rig.Open(false);
  const UndoRecord::value_type stuck = {{Setting::Kind::kPermission, "not.there/p.Q"}, "on"};
  rig.adb().Push(FormatUndoRecord({stuck, {{Setting::Kind::kFontScale}, "1.15"}}),
                 Changes::kRecordPath, 0644);
  rig.Reset();
  EXPECT_TRUE(rig.Cause(kDarkMode, "on").confirmed);
  rig.Reset();
  EXPECT_EQ(ParseUndoRecord(rig.adb().Shell({"cat", Changes::kRecordPath}).output),
            UndoRecord{stuck});
  EXPECT_EQ(rig.Stats()["settings"]["system"]["font_scale"], "1.15");
}

TEST(UndoRecord, KeepsAnyValueAndLosesOnlyWhatIsDamaged) {
  const UndoRecord record = {{{Setting::Kind::kBattery}, std::string("\0\t\n\r\\\xff", 6)},
                             {{Setting::Kind::kLocales, "a.b"}, ""},
                             {{Setting::Kind::kPermission, "a.b/p.Q"}, "on"}};
  const std::string text = FormatUndoRecord(record);
  EXPECT_EQ(ParseUndoRecord(text), record);
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the same damage every time
  for (std::size_t at = 0; at < text.size(); ++at) {
    EXPECT_THAT(ParseUndoRecord(text.substr(0, at)), IsSubsetOf(record));
    std::string damaged = text;
    damaged[at] = static_cast<char>(random());
    EXPECT_THAT(ParseUndoRecord(damaged), IsSubsetOf(record));
    EXPECT_FALSE(ParseUndoRecord(damaged).empty());
  }
}

}  // namespace
}  // namespace troop::android
