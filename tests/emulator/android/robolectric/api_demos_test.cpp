// An unchanged troop, with the agent's own code, on a real app and Android's real framework.

#include <gmock/gmock.h>

#include "emulator/android/simulation.h"
#include "tests/harness/cli/troop_test.h"

namespace troop::testing {
namespace {

using ::testing::Contains;
using ::testing::EndsWith;
using ::testing::IsEmpty;

// Each step needs the one before to have landed. The last sets off a bug in the app.
constexpr std::string_view kWalk = R"([{"times": 1, "actions": [
  {"xpath": "//*[@text='App']"},
  {"xpath": "//*[@text='Activity']"},
  {"xpath": "//*[@text='Custom Title']"},
  {"xpath": "//*[contains(@resource-id, 'left_text_edit')]", "text": "naïve 世界 <&>"},
  {"xpath": "//*[contains(@resource-id, 'left_text_button')]"},
  {"xpath": "//android.widget.TextView[@text='naïve 世界 <&>']"},
  {"action": "BACK"},
  {"xpath": "//*[@text='Custom Title']/..", "action": "SCROLL_BOTTOM_UP"},
  {"xpath": "//*[@text='Wallpaper']/..", "action": "BACK"},
  {"xpath": "//*[@text='Activity']", "action": "BACK"},
  {"xpath": "//*[@text='Content']"},
  {"xpath": "//*[@text='Clipboard']"},
  {"xpath": "//*[@text='Data Types']"},
  {"xpath": "//*[contains(@resource-id, 'copy_plain_text')]"},
  {"xpath": "//*[@text='Text clip']"},
  {"xpath": "//*[@text='Uri clip']"}
]}])";
constexpr int kStepsOfWalk = 16;

class ApiDemos : public TroopTest {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_DOWNLOAD("robolectric");
    create_directory(Scratch("rules"));
  }

  CommandResult Fuzz(const Words& flags, const std::string& adb_port = "") const {
    return RunCommand(Words{BuiltProgram("troop"), "run", "-o", run(), "-p",
                            "io.appium.android.apis", "--config", Scratch("rules")} +
                          flags,
                      {{"HOME", Scratch("")},
                       {"XDG_RUNTIME_DIR", Scratch("")},
                       {"ANDROID_ADB_SERVER_PORT", adb_port}});
  }

  static Words OnEmulator() {
    return {"--avd=troop_sim", "--emulator", BuiltProgram("troop-robolectric")};
  }

  Words Walking() const {
    Json script = Json::parse(kWalk);
    for (Json& step : script[0]["actions"]) step.update({{"timeout", 60'000}, {"throttle", 300}});
    Write("rules/max.xpath.actions", script.dump());
    return {"--actions", std::to_string(kStepsOfWalk)};
  }

  void ExpectWalkToEndInTheBug(const CommandResult& result) const {
    ASSERT_EQ(result.status, 1) << result.err;
    EXPECT_THAT(summary()["failed_steps"], IsEmpty());
    EXPECT_EQ(summary()["unconfirmed_actions"], 0);
    EXPECT_EQ(summary()["degraded_seconds"], 0);
    const Json finding = summary()["findings"].back();
    EXPECT_THAT(finding["title"].get<std::string>(), EndsWith("ClipboardSample.updateClipData"));
    ExpectWholeFolder(finding);
  }
};

TEST_F(ApiDemos, TakesTouchesKeysAndTextOnAnEmulator) {
  ExpectWalkToEndInTheBug(Fuzz(OnEmulator() + Walking()));
}

// Here the agent makes the touches too.
TEST_F(ApiDemos, TakesThemOnAPhone) {
  const android::Simulation phone(
      {.program = BuiltProgram("troop-robolectric"), .arguments = {"--phone"}});
  ExpectWalkToEndInTheBug(Fuzz(Words{"--serial", phone.phones().front()} + Walking(),
                               std::to_string(phone.host().adb_port)));
}

// troop finds the extra in the app's dex, and Android's own parser reads it back.
TEST_F(ApiDemos, ASweepFindsTheIntentsThatCrashIt) {
  Write("rules/awl.strings", ".ApiDemos\n.app.FragmentLayout$DetailsActivity\n");
  const CommandResult result =
      Fuzz(OnEmulator() + Words{"--strategy=intents", "--burst=0", "--crash-wait=2s"});
  ASSERT_EQ(result.status, 1) << result.err;
  Words commands;
  for (const Json findings = summary()["findings"]; const Json& finding : findings) {
    commands.push_back(TextOf(finding, "command"));
  }
  EXPECT_THAT(commands, Contains(EndsWith("DetailsActivity'\"")));
  EXPECT_THAT(commands, Contains(EndsWith("DetailsActivity'\" --ei index -1")));
}

}  // namespace
}  // namespace troop::testing
