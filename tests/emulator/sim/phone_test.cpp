#include <gmock/gmock.h>

#include "emulator/sim/model/keys.h"
#include "tests/emulator/sim/handset.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

struct Demo : ::testing::Test, Handset {
  Demo() {
    Launch();
    Tap({"Skip for now"});
  }

  void CrashInJava() { Tap({"Trips", "Packing list", "Rain jacket", "Remove packed items"}); }
  void Hang() { Tap({"Trips", "Offline maps", "Include photos", "Sync now"}); }
};

TEST(Login, FollowsTheSplashAndTakesAnyText) {
  Handset handset;
  handset.phone.activities().Start(kDemoPackage);
  EXPECT_THAT(handset.activity(), EndsWith(".SplashActivity"));
  handset.Wait(400ms);
  handset.Tap({"Sign in"});
  EXPECT_THAT(handset.activity(), EndsWith(".LoginActivity"));
  handset.Tap({"Email", "h", "i", "x", "Delete"});
  EXPECT_EQ(handset.Find("Email")->text, "hi");
  EXPECT_EQ(handset.tally().keyboard_touches, 4);
  handset.Tap({"Sign in"});
  EXPECT_THAT(handset.activity(), EndsWith(".MainActivity"));
}

TEST_F(Demo, StaysSignedInUntilItsDataIsCleared) {
  phone.activities().ForceStop(kDemoPackage);
  EXPECT_THAT(Logged(), AllOf(HasSubstr("am_kill"), Not(HasSubstr("am_proc_died"))));
  Launch();
  EXPECT_THAT(activity(), EndsWith(".MainActivity"));
  phone.activities().ClearData(kDemoPackage);
  Launch();
  EXPECT_THAT(activity(), EndsWith(".LoginActivity"));
}

TEST_F(Demo, BackClosesTheKeyboardThenThePageThenTheApp) {
  Tap({"Search", "Trails, parks, towns"});
  Key(kKeyBack);
  EXPECT_EQ(Find("Space"), nullptr);
  EXPECT_THAT(activity(), EndsWith(".SearchActivity"));
  Key(kKeyBack);
  Key(kKeyBack);
  EXPECT_THAT(activity(), HasSubstr("Launcher"));
  EXPECT_TRUE(phone.activities().PidOf(kDemoPackage));
  Tap({"Trailhead"});
  EXPECT_EQ(tally().outside_app_inputs, 1);
  EXPECT_EQ(tally().launches, 2);
}

TEST_F(Demo, ALinkLeavesTheAppAndBackReturns) {
  Tap({"Profile", "Settings", "Privacy policy"});
  EXPECT_THAT(activity(), StartsWith("com.android.chrome/"));
  Key(kKeyBack);
  EXPECT_THAT(activity(), EndsWith(".SettingsActivity"));
}

TEST_F(Demo, AsksForAPermissionUntilItIsGranted) {
  Tap({"Profile", "Profile photo", "com.android.permissioncontroller:id/permission_deny_button",
       "Profile photo"});
  EXPECT_THAT(activity(), EndsWith("GrantPermissionsActivity"));
  Tap({"While using the app", "Profile photo"});
  EXPECT_THAT(activity(), EndsWith(".MainActivity"));
  EXPECT_EQ(tally().outside_app_inputs, 0);
}

TEST_F(Demo, ADragScrollsAndClicksNothing) {
  EXPECT_EQ(Find("Old Mill Creek"), nullptr);
  Swipe(Where("Fern Hollow"), {540, 300});
  EXPECT_NE(Find("Old Mill Creek"), nullptr);
}

TEST_F(Demo, TheFeedChangesByItselfAndHasNoIds) {
  Tap({"Feed"});
  const auto before = phone.display().tree();
  Wait(2s);
  EXPECT_NE(*phone.display().tree(), *before);
  EXPECT_THAT(*before, Not(HasSubstr("dev.troop.demo:id/")));
}

TEST_F(Demo, TheShadeOpensFromTheStatusBar) {
  Swipe({540, 20}, {540, 900});
  EXPECT_EQ(tally().status_bar_touches, 1);
  EXPECT_EQ(Find("Explore"), nullptr);
  Key(kKeyBack);
  EXPECT_NE(Find("Explore"), nullptr);
}

TEST_F(Demo, CountsDoubleTapsAsGestureDetectorDoes) {
  Tap({"Trips", "Packing list"});
  const Point torch = Where("Head torch");
  const auto counted = [&](Duration gap, Point second) {
    Wait(1s);
    Press(torch);
    Wait(gap - settings.input_delay);
    Press(second);
    return std::exchange(tally().double_taps, 0);
  };
  EXPECT_EQ(counted(39ms, torch), 0);
  EXPECT_EQ(counted(40ms, torch), 1);
  EXPECT_EQ(counted(300ms, torch), 1);
  EXPECT_EQ(counted(301ms, torch), 0);
  EXPECT_EQ(counted(100ms, {torch.x + Pixels(101), torch.y}), 0);
  EXPECT_EQ(counted(100ms, Where("First aid kit")), 0);
}

TEST_F(Demo, ALongPressIsNoClick) {
  Press(Where("Fern Hollow"), 450ms);
  EXPECT_EQ(tally().long_presses, 1);
  EXPECT_NE(Find("Pinned to the top"), nullptr);
  EXPECT_THAT(activity(), EndsWith(".MainActivity"));
}

TEST_F(Demo, APinchIsOneGestureWithTwoReleases) {
  const std::uint32_t before = phone.releases();
  phone.Touch(7, {1, 1}, false);  // a finger that never came down
  phone.Touch(1, Where("Fern Hollow"), true);
  Press(Where("Eagle Ridge"));
  phone.Touch(1, Where("Fern Hollow"), false);
  Wait(10ms);
  EXPECT_EQ(tally().gestures, 2);
  EXPECT_EQ(phone.releases() - before, 2);
  EXPECT_THAT(activity(), EndsWith(".MainActivity"));
}

TEST_F(Demo, OnlyInputAfterASettledTreeIsFresh) {
  const auto fresh_after = [&](Duration wait, bool interrupted) {
    Key(kKeyMenu);
    Wait(wait);
    const Phone::Mark mark = phone.Captured();
    if (interrupted) Key(kKeyMenu);
    phone.Served(mark);
    Key(kKeyMenu);
    Key(kKeyMenu);
    return std::exchange(tally().fresh, 0);
  };
  EXPECT_EQ(fresh_after(16ms, false), 1);
  EXPECT_EQ(fresh_after(15ms, false), 0);
  EXPECT_EQ(fresh_after(16ms, true), 0);
}

TEST_F(Demo, DroppedInputLeavesNoTrace) {
  settings.drop_input = 1;
  const std::uint32_t before = phone.releases();
  Tap({"Fern Hollow"});
  Key(kKeyBack);
  EXPECT_EQ(tally().dropped, 2);
  EXPECT_EQ(tally().inputs(), 1);
  EXPECT_EQ(phone.releases(), before);
  EXPECT_THAT(activity(), EndsWith(".MainActivity"));
}

TEST_F(Demo, OnlyARepeatedCrashGetsADialog) {
  CrashInJava();
  EXPECT_THAT(Logged(), AllOf(HasSubstr("E AndroidRuntime: FATAL EXCEPTION: main"),
                              HasSubstr("at dev.troop.demo.gear.PackingList.removePacked"),
                              HasSubstr(",ArrayList.java,558,0]")));
  EXPECT_FALSE(phone.activities().PidOf(kDemoPackage));
  EXPECT_EQ(Find("android:id/aerr_close"), nullptr);
  Launch();
  CrashInJava();
  EXPECT_NE(Find("Trailhead keeps stopping"), nullptr);
  EXPECT_EQ(tally().faults["gear_index"], 2);
}

TEST_F(Demo, ANativeCrashIsDumpedByAnotherProcess) {
  const std::string pid = std::to_string(*phone.activities().PidOf(kDemoPackage));
  Tap({"Fern Hollow", "Route map", "3D terrain", "Contour lines", "Time markers", "Recentre",
       "Recentre"});
  EXPECT_THAT(Logged(),
              AllOf(HasSubstr(pid + " F libc    : Fatal signal 11"),
                    HasSubstr("F DEBUG   : pid: " + pid), Not(HasSubstr(pid + " F DEBUG")),
                    HasSubstr("Native crash"), HasSubstr("612 I am_crash: [612,")));
}

TEST_F(Demo, AHandledCrashShowsOnlyAsADeath) {
  Tap({"Fern Hollow", "Write a review", "Good for dogs", "Muddy in places", "Post review",
       "Write a review", "Post review"});
  EXPECT_THAT(Logged(), AllOf(HasSubstr("has died: fg  TOP"), HasSubstr("am_proc_died"),
                              Not(HasSubstr("am_crash")), Not(HasSubstr("am_kill"))));
}

TEST_F(Demo, AHangBecomesAnAnrOnlyOnceInputWaits) {
  Hang();
  const unsigned frame = phone.display().frame_number();
  Wait(1min);
  Tap({"Navigate up"});
  Wait(4s);
  EXPECT_EQ(phone.display().frame_number(), frame);
  EXPECT_THAT(Logged(), Not(HasSubstr("am_anr")));
  Wait(1s);
  EXPECT_THAT(Logged(),
              AllOf(HasSubstr("am_anr"),
                    HasSubstr("ANR in dev.troop.demo (dev.troop.demo/.OfflineActivity)")));
  Tap({"android:id/aerr_wait", "Navigate up"});
  Wait(5s);
  Tap({"android:id/aerr_close"});
  EXPECT_EQ(tally().anrs, 2);
  EXPECT_FALSE(phone.activities().PidOf(kDemoPackage));
}

TEST(Sleep, TakesAWakeUpAndASwipeToEnd) {
  Handset handset({.asleep = true});
  EXPECT_THAT(*handset.phone.display().tree(),
              EndsWith(R"(awake="false" locked="true"></hierarchy>)"));
  handset.Swipe({540, 2000}, {540, 500});
  handset.Key(kKeyWakeUp);
  EXPECT_THAT(*handset.phone.display().tree(), HasSubstr(R"(awake="true" locked="true")"));
  handset.Swipe({540, 2000}, {540, 500});
  EXPECT_FALSE(handset.phone.display().covered());
}

TEST(Neighbour, CrashesWithoutTouchingTheApp) {
  Handset handset({.noisy_neighbour = true});
  handset.Launch();
  handset.Wait(2s);
  EXPECT_THAT(handset.Logged(), HasSubstr("Process: dev.troop.demoware, PID"));
  EXPECT_THAT(handset.activity(), StartsWith("dev.troop.demo/"));
}

}  // namespace
}  // namespace troop::sim
