// The emulator Device against troop-sim, through the real adb server.

#include <csignal>
#include <fstream>
#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "emulator/android/discovery.h"
#include "emulator/android/rpc.h"
#include "emulator/child_process.h"
#include "emulator/error.h"
#include "emulator/patience.h"
#include "emulator/text.h"
#include "tests/emulator/android/rig.h"
#include "tests/emulator/android/servers.h"
#include "tests/testing/resources.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using enum ActionKind;
using Flags = std::vector<std::string>;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

// Parts of the demo app's first screen.
constexpr auto kEmail = "//node[@resource-id='dev.troop.demo:id/input']";
constexpr auto kSkip = "//node[@text='Skip for now']";
constexpr auto kTitle = "//node[@text='Welcome']";
constexpr auto kPastLogin =
    "/hierarchy[starts-with(@activity, 'dev.troop.demo/') and not(contains(@activity, 'Login'))]";

std::string LossOf(Rig& rig) {
  rig.Await([&] { return rig.heard.lost.has_value(); });
  return rig.heard.lost->reason;
}

std::string LossAtReset(Rig& rig) {
  rig.Open(false);
  rig.device->Reset(1, ResetKind::kRestart);
  return LossOf(rig);
}

class EveryEmulator : public ::testing::TestWithParam<Flags> {};

INSTANTIATE_TEST_SUITE_P(Device, EveryEmulator,
                         ::testing::Values(Flags{}, Flags{"--unary-input"},
                                           Flags{"--no-release-count"},
                                           Flags{"--unary-input", "--no-release-count"},
                                           Flags{"--input-delay", "20", "--tree-lag", "5-20"},
                                           Flags{"--rotation", "2"},
                                           Flags{"--rotation", "1", "--locked-orientation"},
                                           Flags{"--asleep"}, Flags{"--no-agent"}));

TEST_P(EveryEmulator, TypesAndTaps) {
  Rig rig(GetParam());
  rig.Reset();
  rig.Find("/hierarchy[@awake='true' and @width=1080 and @height=2400 and @density=420]");
  const Action skip = rig.Aim(kTap, kSkip);
  Action type = rig.Aim(kText, kEmail);
  for (const char* text : {"first", "it's $(two) words, %s%%s"}) {
    type.text = text;
    rig.Perform(type);
    rig.Find(kEmail + ("[@text=\"" + type.text + "\"]"));
  }
  rig.Reset();
  rig.Find(kSkip);
  rig.Perform(skip);
  rig.Find(kPastLogin);
  EXPECT_EQ(rig.heard.confirmed(), 3);
  EXPECT_THAT(rig.heard.faults, IsEmpty());
}

TEST_P(EveryEmulator, AnswersABurstInOrderBeforeTheRead) {
  Rig rig(GetParam());
  rig.Reset();
  const Point spot = rig.Aim(kTap, kTitle).strokes[0].from;
  const Stroke still{spot, spot};
  const Stroke right{spot, {spot.x + 200, spot.y}};
  const Stroke left{{spot.x - 50, spot.y}, {spot.x - 250, spot.y}};
  const std::vector<Action> burst = {{.kind = kTap, .strokes = {still}},
                                     {.kind = kSwipe, .strokes = {right}, .duration = 20ms},
                                     {.kind = kKey, .key = Key::kMenu},
                                     {.kind = kPinch, .strokes = {left, right}, .duration = 20ms},
                                     {.kind = kLongPress, .strokes = {still}, .duration = 20ms}};
  for (const Action& action : burst) rig.Perform(action);
  rig.Read();

  EXPECT_EQ(rig.heard.confirmed(), burst.size());
  EXPECT_TRUE(std::ranges::is_sorted(rig.heard.actions, {}, &ActionDone::ticket));
  EXPECT_EQ(rig.Count("gestures"), 4);
}

TEST(Device, ConfirmsWhatTheDeviceCountedWhenInputIsDropped) {
  Rig rig({"--drop-input", "0.3"});
  rig.Reset();
  const Action tap = rig.Aim(kTap, kTitle);
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 20; ++i) rig.Perform(tap);
    rig.Read();
  }
  EXPECT_EQ(rig.heard.actions.size(), 40);
  EXPECT_LT(rig.heard.confirmed(), 40);
  EXPECT_EQ(rig.heard.confirmed(), rig.Count("gestures"));
}

TEST(Device, ReadsAreFreshThoughInputIsSlow) {
  Rig rig({"--input-delay", "10"});
  rig.Reset();
  const Action tap = rig.Aim(kTap, kTitle);
  for (int i = 0; i < 20; ++i) {
    rig.Perform(tap);
    rig.Read();
  }
  EXPECT_EQ(rig.Count("fresh"), 20);
}

TEST(Device, AnswersATapThatNoReadFollowsAndKeepsItsScreenForTheNextRead) {
  Rig rig;
  rig.Reset();
  rig.Perform(rig.Aim(kTap, kSkip));
  rig.Await([&] { return rig.heard.confirmed() == 1; });
  EXPECT_THAT(rig.Read().xml, AllOf(HasSubstr("<hierarchy"), Not(HasSubstr("LoginActivity"))));
}

TEST(Device, TouchesAndFramesFollowTheDisplayNotThePose) {
  const auto check = [](const Flags& flags, Size frame) {
    Rig rig(flags);
    rig.Open(true);
    rig.Reset();
    rig.Perform(rig.Aim(kTap, kEmail));
    rig.Find(kEmail + std::string("[@focused='true']"));
    rig.Await([&] { return rig.heard.frame.size == frame; });
    EXPECT_EQ(rig.heard.frame.bytes->size(), 3 * frame.width * frame.height);
  };
  check({}, {360, 800});
  check({"--rotation", "1"}, {800, 360});
  check({"--rotation", "3"}, {800, 360});
  check({"--rotation", "3", "--locked-orientation"}, {360, 800});
  check({"--scale-by-width"}, {359, 797});
  check({"--scale-by-width", "--rotation", "1"}, {797, 359});
}

TEST(Device, ALockedAppLooksUprightInAnyPose) {
  Rig upright;
  Rig turned({"--rotation", "1", "--locked-orientation"});
  for (Rig* rig : {&upright, &turned}) {
    rig->Open(true);
    rig->Reset();
  }
  // The same picture upside down would differ in most of the app's header.
  const auto alike = [&] {
    for (Rig* rig : {&upright, &turned}) rig->Find(kTitle);
    const Frame& a = upright.heard.frame;
    const Frame& b = turned.heard.frame;
    if (!a.bytes || !b.bytes || a.size != b.size) return false;
    const int different = std::transform_reduce(a.bytes->begin(), a.bytes->end(), b.bytes->begin(),
                                                0, std::plus(), std::not_equal_to());
    return different < std::ssize(*a.bytes) / 50;
  };
  EXPECT_TRUE(WaitFor(alike, 30s));
}

TEST(Device, FramesComeInBandFromAnEmulatorThatCannotShareMemory) {
  const auto maps_frames = [] {
    return ReadFile("/proc/self/maps").find("troop-frames") != std::string::npos;
  };
  Rig rig;
  const auto first_picture = [&] {
    rig.Open(true);
    rig.Reset();
    rig.Await([&] { return rig.heard.frame.bytes != nullptr; });
    return rig.heard.frame.size;
  };
  EXPECT_EQ(first_picture(), (Size{360, 800}));
  EXPECT_TRUE(maps_frames());

  // A process that has ended, but is not yet reaped, has no files that troop could check.
  const ChildProcess ended({.command = {"/bin/true"}});
  ASSERT_TRUE(WaitFor([&] { return ended.ExitStatus().has_value(); }, 30s));
  const auto file = std::filesystem::directory_iterator(rig.target.host.discovery)->path();
  rename(file, file.parent_path() / ("pid_" + std::to_string(ended.pid()) + ".ini"));
  EXPECT_EQ(first_picture(), (Size{360, 800}));
  EXPECT_FALSE(maps_frames());
}

TEST(Device, ACallThatTheEmulatorLacksIsNotTakenForItsExit) {
  const Rig rig({"--unary-input"});
  RpcThread thread;
  RpcChannel channel(thread, Discover(rig.target.host.discovery).begin()->second);
  EXPECT_THAT(channel.Ask("streamInputEvent", nullptr, nullptr, 60s, {}).reason,
              HasSubstr("has no gRPC call"));
}

TEST(Device, ResetsAsStronglyAsAllowed) {
  Rig rig;
  EXPECT_EQ(rig.Reset(ResetKind::kClearData), ResetKind::kRestart);
  rig.Perform(rig.Aim(kTap, kSkip));
  rig.Find(kPastLogin);

  rig.adb().Shell({"input", "keyevent", "KEYCODE_HOME"});
  rig.Find("/hierarchy[not(starts-with(@activity, 'dev.troop.demo/'))]");
  EXPECT_EQ(rig.Reset(ResetKind::kResume), ResetKind::kResume);
  rig.Find(kPastLogin);

  rig.target.may_clear_data = true;
  rig.Open(false);
  EXPECT_EQ(rig.Reset(ResetKind::kClearData), ResetKind::kClearData);
  rig.Find(kSkip);
}

TEST(Device, TellsOfACrashButNeverOfItsOwnKill) {
  Rig rig({"--anr-timeout", "100"});
  for (int i = 0; i < 5; ++i) rig.Reset();
  const pugi::xpath_query targets("//node[@clickable='true' and @package='dev.troop.demo']");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same walk every time
  int taps = 0;
  for (; taps < 5000 && rig.heard.faults.empty(); ++taps) {
    const pugi::xml_node screen = rig.Find("/hierarchy");
    const pugi::xpath_node_set nodes = screen.select_nodes(targets);
    if (nodes.empty() || taps % 50 == 49) {
      rig.Reset();  // at once, while a report may still be under way
    } else {
      rig.Perform(Rig::Aim(kTap, nodes[random() % nodes.size()].node()));
    }
  }
  ASSERT_THAT(rig.heard.faults, Not(IsEmpty()));
  EXPECT_NE(rig.heard.faults[0].kind, FaultKind::kDeath);
  EXPECT_EQ(rig.heard.faults[0].process, Simulation::kPackage);
}

TEST(Device, ReopensItsLogButIsLostWithoutOne) {
  Rig rig;
  Relay relay(rig.target.host.adb_port);
  rig.target.host.adb_port = relay.port();
  rig.Reset();
  for (int ends = 0; ends < 4; ++ends) {
    ASSERT_TRUE(WaitFor([&] { return relay.Cut("logcat") == 1; }, 30s));
  }
  EXPECT_THAT(LossOf(rig), HasSubstr("logcat"));
}

TEST(Device, IsLostWhenTheEmulatorDies) {
  Rig rig;
  rig.Reset();
  kill(rig.simulation->pids()[0], SIGKILL);
  EXPECT_THAT(LossOf(rig), HasSubstr("has exited"));
  EXPECT_FALSE(rig.heard.lost->bad_input);
}

TEST(Device, CanBeDestroyedWhileItWaitsForAFrozenEmulator) {
  Rig rig;
  rig.Reset();
  const int simulator = rig.simulation->pids()[0];
  kill(simulator, SIGSTOP);
  rig.device->Reset(100, ResetKind::kRestart);
  std::this_thread::sleep_for(50ms);  // lets it block; the test holds either way
  const auto began = std::chrono::steady_clock::now();
  rig.device.reset();
  EXPECT_LT(std::chrono::steady_clock::now() - began, Adb::kPatience / 2);
  kill(simulator, SIGCONT);
}

TEST(Device, NamesNearMatchesOfAWrongPackage) {
  Rig rig;
  rig.target.package = "dev.troop.dmeo";
  EXPECT_THAT(LossAtReset(rig), HasSubstr("did you mean dev.troop.demo?"));
  EXPECT_TRUE(rig.heard.lost->bad_input);
}

TEST(Device, KeepsARefusedTokenOutOfItsMessage) {
  Rig rig;
  const auto file = std::filesystem::directory_iterator(rig.target.host.discovery)->path();
  std::ofstream(file, std::ios::app) << "\ngrpc.token=hunter2=\n";
  EXPECT_THAT(LossAtReset(rig), AllOf(HasSubstr("token"), Not(HasSubstr("hunter2"))));
}

TEST(Device, InstallsAnApk) {
  constexpr auto kApk = "npm/node_modules/android-apidemos/apks/ApiDemos-debug.apk";
  SKIP_WITHOUT_DOWNLOAD(kApk);
  Rig rig;
  rig.target.apks = {testing::DownloadPath(kApk)};
  EXPECT_EQ(rig.Reset(), ResetKind::kRestart);

  rig.target.apks = {testing::SourcePath("LICENSE")};
  EXPECT_THAT(LossAtReset(rig), HasSubstr("refused"));
  EXPECT_TRUE(rig.heard.lost->bad_input);
}

TEST(Simulation, StartsManyAndLeavesNothingBehind) {
  auto simulation = std::make_unique<Simulation>(
      Simulation::Options{.program = testing::BuiltProgram("troop-sim"), .count = 20});
  const Host host = simulation->host();
  const std::vector<int> pids = simulation->pids();
  EXPECT_EQ(Open({.host = host}).size(), 20);
  simulation.reset();
  EXPECT_FALSE(exists(host.discovery));
  for (const int pid : pids) EXPECT_NE(kill(pid, 0), 0);
}

TEST(Simulation, PassesOnARefusalOfItsFlags) {
  EXPECT_THAT([] { Rig({"--dance"}); }, ThrowsMessage<BadInput>(HasSubstr("--dance")));
}

}  // namespace
}  // namespace troop::android
