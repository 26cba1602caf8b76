// The survey of an app's surface, against troop-sim and the real adb server.

#include "emulator/android/survey.h"

#include <future>

#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/emulator/android/rig.h"
#include "tests/emulator/android/servers.h"
#include "tests/testing/resources.h"

namespace troop::android {
namespace {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::Not;

Surveyed SurveyOf(Rig& rig, SurveyDepth depth) {
  rig.target.survey = depth;
  rig.Reset();
  rig.Await([&] { return !rig.heard.surveys.empty(); });
  return rig.heard.surveys.front();
}

Component Find(const Surface& surface, const std::string& name) {
  const auto found =
      std::ranges::find(surface.components, surface.package + name, &Component::name);
  if (found == surface.components.end()) throw std::runtime_error("the app has no " + name);
  return *found;
}

TEST(Survey, PullsTheAppAndReadsItsStateOnTheDevice) {
  Rig rig({"--disable", ".LinkActivity"});
  const Surveyed surveyed = SurveyOf(rig, SurveyDepth::kCode);
  ASSERT_TRUE(surveyed.surface) << surveyed.problem;
  const Surface& surface = *surveyed.surface;
  EXPECT_EQ(surface.api_level, 34);
  EXPECT_THAT(surface.runtime_permissions, Contains("android.permission.CAMERA"));
  EXPECT_FALSE(Find(surface, ".LinkActivity").enabled);
  EXPECT_THAT(Find(surface, ".BookingActivity").extras, Not(IsEmpty()));
  rig.Reset();
  EXPECT_EQ(rig.heard.surveys.size(), 1);
}

TEST(Survey, ReadsNoCodeUnlessAsked) {
  Rig rig;
  rig.target.apks = {testing::SourcePath("emulator/sim/apps/apk/demo.apk")};
  const Surveyed surveyed = SurveyOf(rig, SurveyDepth::kManifest);
  ASSERT_TRUE(surveyed.surface) << surveyed.problem;
  EXPECT_THAT(Find(*surveyed.surface, ".BookingActivity").extras, IsEmpty());
}

TEST(Survey, GivesAProblemAndKeepsTheDevice) {
  Rig rig;
  rig.target.package = "com.android.settings";  // which has no file
  const Surveyed surveyed = SurveyOf(rig, SurveyDepth::kManifest);
  EXPECT_FALSE(surveyed.surface);
  EXPECT_THAT(surveyed.problem, Not(IsEmpty()));
  rig.Reset();
}

TEST(Survey, IsSharedByAFleet) {
  Rig rig({}, 3);
  rig.target.survey = SurveyDepth::kManifest;
  std::array<std::promise<Surveyed>, 3> surveys;
  const Devices devices = Open(rig.target);
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    devices.at(i)->Listen({.on_event = [&survey = surveys.at(i)](const DeviceEvent& event) {
      if (const auto* surveyed = std::get_if<Surveyed>(&event)) survey.set_value(*surveyed);
    }});
    devices.at(i)->Reset(1, ResetKind::kRestart);
  }
  const auto first = surveys[0].get_future().get().surface;
  ASSERT_TRUE(first);
  EXPECT_EQ(surveys[1].get_future().get().surface, first);
  EXPECT_EQ(surveys[2].get_future().get().surface, first);
}

TEST(Survey, PassesFromADeviceThatIsGoneToAnother) {
  Rig rig;
  rig.Open(false);
  rig.target.survey = SurveyDepth::kManifest;
  Survey survey;
  std::promise<void> begun;
  std::once_flag once;
  std::vector<int> silent;
  Acceptor frozen([&](int client) {
    silent.push_back(client);
    std::call_once(once, [&] { begun.set_value(); });
  });
  std::jthread stuck([&](const std::stop_token& stop) {
    survey.Take({.host = {.adb_port = frozen.port()}}, "emulator-5554", stop);
  });
  begun.get_future().wait();
  auto taken = std::async(std::launch::async,
                          [&] { return survey.Take(rig.target, rig.device->info().serial, {}); });
  stuck = {};
  EXPECT_TRUE(taken.get().value_or(Surveyed()).surface);
  frozen.Stop();
  for (const int client : silent) close(client);
}

}  // namespace
}  // namespace troop::android
