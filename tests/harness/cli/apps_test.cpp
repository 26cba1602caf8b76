// Several apps on one device, and what is typed into them, judged by the simulator's own record.

#include <gmock/gmock.h>

#include "tests/harness/cli/simulated_test.h"

namespace troop::testing {
namespace {

using ::testing::HasSubstr;

constexpr auto kDemo = "dev.troop.demo";
constexpr auto kSecond = "dev.troop.second";
constexpr auto kThird = "dev.troop.third";
constexpr auto kBrowser = "com.android.chrome";

// Leads to Settings, and follows its link to the browser once an arrow key has moved the focus.
constexpr auto kToTheBrowser = R"([
  {"prob": 1, "times": 1, "actions": [
    {"xpath": "//*[@text='Skip for now']"},
    {"xpath": "//*[@content-desc='Profile' and @clickable='true']", "timeout": 60000},
    {"xpath": "//*[@text='Settings']", "timeout": 60000}]},
  {"prob": 1, "times": 1, "actions": [
    {"xpath": "//*[@text='Privacy policy'][//*[@focused='true']]"}]}])";

class Apps : public SimulatedTest {
 protected:
  Apps() {
    create_directory(Scratch("rules"));
    Write("rules/max.config", "max.savePageSource = true");
  }

  CommandResult Fuzz(const Words& flags) const {
    remove_all(run());
    CommandResult result =
        Run(Sim({"--no-latency", "--no-faults", "--more-apps=2"}) +
            Words{"--no-video", "--rate=0", "--config", Scratch("rules")} + flags);
    EXPECT_EQ(result.status, 0) << result.err;
    return result;
  }

  int Inputs(const char* package) const {
    return devices()[0]["inputs_by_package"].value(package, 0);
  }

  int Links() const {
    int links = 0;
    for (const Json& intent : Json(devices()[0]["intents"])) {
      if (intent["data"] == "https://trailhead.example/trails/7" && intent["delivered"] == true)
        ++links;
    }
    return links;
  }

  Words Tour(const std::string& list) const { return {"--system", Write("apps", list)}; }
};

TEST_F(Apps, TakeTurnsInTheirOrderWithoutTheMissingAndTheDenied) {
  const Words tour = Tour("dev.troop.third\nnot.there\ndev.troop.second\ndev.troop.demo\n");
  // Under any load, the pauses alone fill more than three turns.
  const CommandResult result = Fuzz(tour + Words{"--turn=500ms", "--deny-package", kSecond,
                                                 "--only=tap", "--throttle=50ms", "--actions=45"});
  EXPECT_THAT(result.err, HasSubstr("not.there is not installed"));
  Words starts = Starts();
  starts.resize(3);
  EXPECT_EQ(starts, (Words{kThird, kDemo, kThird}));
  EXPECT_EQ(Inputs(kSecond), 0);
}

TEST_F(Apps, OpenLinksInTheFirstTurn) {
  Write("rules/max.schema", "https://trailhead.example/trails/7");
  Fuzz(Tour("dev.troop.demo\ndev.troop.second\n") + Words{"--pct-schema=100", "--actions=3"});
  EXPECT_EQ(Links(), 3);
  EXPECT_EQ(Starts(), Words{kDemo});
}

TEST_F(Apps, GetATripOnlyIfTheFlagsAllowIt) {
  Write("rules/max.xpath.actions", kToTheBrowser);
  const auto trip = [&](const Words& flags) {
    Fuzz(flags + Words{"--pct-nav=100", "--actions=25"});
    EXPECT_GT(Inputs(kDemo), 10) << "it did not come back";
    return Inputs(kBrowser);
  };
  EXPECT_EQ(trip({}), 0);
  EXPECT_EQ(trip({"--trip=3"}), 3);
  EXPECT_EQ(trip({"--allow-package", kBrowser}), 10);
  EXPECT_EQ(trip({"--trip=3", "--allow-package", kSecond}), 0);
  EXPECT_EQ(trip({"--trip=3", "--deny-package", kBrowser}), 0);
}

TEST_F(Apps, ShowEachListedTextThatWasTyped) {
  const Words texts = {"Größe",  "你好，世界", "مرحبا بك",
                       "Привет", "नमस्ते",       "👩‍👩‍👧🙂"};
  std::string list;
  for (const std::string& text : texts) list += text + "\r\n";
  for (const std::string file : {"rules/max.strings", "rules/ape.strings"}) {
    const std::filesystem::path path = Write(file, list);
    Fuzz({"--only=text", "--actions=100"});
    std::string trees;
    for (const auto& step : std::filesystem::recursive_directory_iterator(run() / "steps")) {
      if (step.is_regular_file()) trees += ReadFile(step);
    }
    for (const std::string& text : texts) {
      EXPECT_NE(trees.find("text=\"" + text + '"'), trees.npos) << text << " from " << file;
    }
    remove(path);
  }
}

}  // namespace
}  // namespace troop::testing
