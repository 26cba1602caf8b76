#include <algorithm>
#include <string>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "emulator/android/errands/changes.h"
#include "emulator/patience.h"
#include "tests/emulator/android/rig.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using enum ActionKind;
using Event = SystemEvent::Kind;

constexpr Size kUpright = {360, 800};
constexpr Size kSideways = {800, 360};
constexpr auto kSkip = "//node[@text='Skip for now']";

Action Gesture(ActionKind kind, std::chrono::milliseconds duration) {
  Action action{.kind = kind, .strokes = {{{540, 300}, {540, 300}}}, .duration = duration};
  if (kind == kSwipe || kind == kPinch) action.strokes.front().to = {540, 500};
  if (kind == kPinch) action.strokes.push_back({{540, 900}, {540, 700}});
  return action;
}

void PerformEachGesture(Rig& rig) {
  rig.Reset();
  rig.Find(kSkip);
  for (const Action& action :
       {Gesture(kTap, 0ms), Gesture(kDoubleTap, 60ms), Gesture(kLongPress, 450ms),
        Gesture(kSwipe, 90ms), Gesture(kPinch, 90ms)}) {
    rig.Perform(action);
  }
  rig.Read();
}

void AwaitFrame(Rig& rig, Size size) {
  rig.Await([&] { return rig.heard.frame.size == size; });
}

TEST(Phone, TakesEveryGestureThroughTheAgent) {
  Rig rig({"--phone"});
  PerformEachGesture(rig);
  EXPECT_FALSE(rig.device->info().shares_host);
  EXPECT_TRUE(rig.device->info().renewable);
  EXPECT_EQ(rig.heard.confirmed(), 5);
  const nlohmann::json stats = rig.Stats();
  EXPECT_EQ(stats["gestures"], 6);
  EXPECT_EQ(stats["long_presses"], 1);
  EXPECT_EQ(stats["fingers_down"], 0);
}

TEST(Phone, TakesWhatOneFingerCanDoWithoutTheAgent) {
  Rig rig({"--phone", "--no-agent"});
  PerformEachGesture(rig);
  EXPECT_EQ(rig.heard.confirmed(), 3);
  EXPECT_EQ(rig.heard.actions.back().refusal, "a pinch needs the agent");
  const nlohmann::json stats = rig.Stats();
  EXPECT_EQ(stats["gestures"], 3);
  EXPECT_EQ(stats["long_presses"], 1);
}

TEST(Phone, HitsWhatItAimsAtHoweverItIsTurned) {
  for (const char* rotation : {"1", "2", "3"}) {
    Rig rig({"--phone", "--rotation", rotation});
    rig.Reset();
    const pugi::xml_node button = rig.Find("//node[@clickable='true' and @resource-id!='']");
    const std::string id = button.attribute("resource-id").value();
    rig.Perform(Rig::Aim(kTap, button));
    rig.Read();
    const nlohmann::json widgets = rig.Stats()["widgets"];
    EXPECT_TRUE(std::ranges::any_of(widgets,
                                    [&](const nlohmann::json& widget) {
                                      return id.ends_with(widget["id"].get<std::string>()) &&
                                             !widget["id"].get<std::string>().empty() &&
                                             widget["touches"] == 1;
                                    }))
        << id << widgets;
  }
}

TEST(Phone, KeepsTheAppsDataUnlessTold) {
  Rig rig({"--phone"});
  EXPECT_EQ(rig.Reset(ResetKind::kClearData), ResetKind::kRestart);
  EXPECT_EQ(rig.Reset(ResetKind::kRenew), ResetKind::kRestart);
  rig.target.may_clear_data = true;
  rig.Open(false);
  EXPECT_EQ(rig.Reset(ResetKind::kClearData), ResetKind::kClearData);
}

TEST(Phone, ConfirmsNoTouchThatWasDropped) {
  Rig rig({"--phone", "--drop-input", "0.3"});
  rig.Reset();
  for (int i = 0; i < 30; ++i) rig.Perform(Gesture(kTap, 0ms));
  rig.Read();
  EXPECT_LT(rig.heard.confirmed(), 30);
  EXPECT_EQ(rig.heard.confirmed(), rig.Count("gestures"));
}

TEST(Phone, FilmsAStillScreenAndFollowsATurnInOneRecording) {
  Rig rig({"--phone", "--no-faults", "--asleep"});
  rig.Open(true);
  rig.Reset();
  AwaitFrame(rig, kUpright);
  EXPECT_TRUE(rig.Cause(Event::kRotate, "1").confirmed);
  AwaitFrame(rig, kSideways);
  EXPECT_TRUE(rig.Cause(Event::kRotate, "0").confirmed);
  AwaitFrame(rig, kUpright);
  EXPECT_EQ(rig.Count("recordings"), 1);
}

TEST(Phone, AsksForLessUntilTheEncoderAgrees) {
  Rig rig({"--phone", "--encoder-side", "400"});
  rig.Open(true);
  rig.Reset();
  AwaitFrame(rig, {108, 240});
  EXPECT_EQ(rig.heard.frame.bytes->size(), 3 * 108 * 240);
}

class PhoneVideo : public ::testing::TestWithParam<std::vector<std::string>> {};

TEST_P(PhoneVideo, OutlivesItsRecordings) {
  std::vector<std::string> flags = GetParam();
  flags.insert(flags.end(), {"--phone", "--no-faults"});
  Rig rig(flags);
  rig.Open(true);
  rig.Reset();
  AwaitFrame(rig, kUpright);
  rig.adb().Shell({"sleep", "1.3"});  // by the phone's own clock, that recording is over
  rig.Cause(Event::kRotate, "1");
  AwaitFrame(rig, kSideways);
  EXPECT_GT(rig.Count("recordings"), 1);
}

INSTANTIATE_TEST_SUITE_P(Endings, PhoneVideo,
                         ::testing::Values(std::vector<std::string>{"--record-limit=1"},
                                           std::vector<std::string>{"--record-limit=1",
                                                                    "--encoders=1"},
                                           std::vector<std::string>{"--record-crash=1200"}));

TEST(Phone, KeepsMobileDataForEachSim) {
  Rig rig({"--phone"});
  rig.Reset();
  const Adb adb = rig.adb();
  const Controls controls(adb, nullptr, {});
  controls.Set({Setting::Kind::kMobileData}, "off");
  EXPECT_EQ(controls.Get({Setting::Kind::kMobileData}), "off");
  EXPECT_EQ(adb.Shell({"settings", "get", "global", "mobile_data"}).output, "1\n");
}

TEST(Phone, RefusesWhatNeedsAnEmulatorOrWouldCutAdb) {
  Rig rig({"--phone"});
  rig.Reset();
  EXPECT_EQ(rig.Cause(Event::kCall, "2025550100").refusal, "call needs an emulator");
  EXPECT_EQ(rig.Cause(Event::kSms, "Hello").refusal, "sms needs an emulator");
  EXPECT_EQ(rig.Cause(Event::kGps, "0,0").refusal, "gps needs an emulator");
  EXPECT_EQ(rig.Cause(Event::kNetwork, "off").refusal, "adb reaches this device over the network");
  EXPECT_EQ(rig.Stats()["events"], nlohmann::json::object());
}

TEST(Phone, PutsItsSettingsBackByItselfWhenTroopIsGone) {
  Rig rig({"--phone"});
  rig.Reset();
  const Adb adb = rig.adb();
  const auto state = [&] {
    std::string all =
        adb.Shell({"dumpsys", "battery"}).output + adb.Shell({"cmd", "uimode", "night"}).output;
    for (const char* key : {"user_rotation", "accelerometer_rotation"}) {
      all += adb.Shell({"settings", "get", "system", key}).output;
    }
    return all + adb.Shell({"cat", Changes::kRecordPath}).output;
  };
  const std::string before = state();
  {
    Changes changes(Controls(adb, nullptr, {}));
    changes.Make({Setting::Kind::kAutoRotate}, "0");
    changes.Make({Setting::Kind::kUserRotation}, "1");
    changes.Make({Setting::Kind::kFakeBattery}, "5");
    changes.Make({Setting::Kind::kDarkMode}, "yes");
    EXPECT_TRUE(state().find("level: 5\n  scale: 100\nNight mode: yes\n1\n0\n") !=
                std::string::npos)
        << state();
  }
  EXPECT_TRUE(WaitFor([&] { return state() == before; }, 60s)) << state();
}

}  // namespace
}  // namespace troop::android
