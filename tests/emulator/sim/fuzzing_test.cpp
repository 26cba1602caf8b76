#include <random>
#include <set>

#include <gtest/gtest.h>
#include <pugixml.hpp>

#include "emulator/sim/model/keys.h"
#include "tests/emulator/sim/handset.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

// The plainest widget fuzzer: twenty random actions a second, and a restart when the app is gone.
class Fuzzer {
 public:
  Fuzzer(const Blueprint& app, std::uint32_t seed) : handset({}, app, seed), random_(seed) {}

  void Run(Duration time) {
    for (const Time end = handset.clock.now() + time; handset.clock.now() < end;) {
      ActivityManager& activities = handset.phone.activities();
      if (activities.hung()) {
        handset.Wait(handset.settings.anr_timeout);
        activities.ForceStop(kDemoPackage);
      }
      if (!activities.PidOf(kDemoPackage)) activities.ForceStop(kDemoPackage);
      if (activities.outside_app()) handset.Launch();
      Act();
      handset.Wait(48ms);
    }
  }

  Handset handset;

 private:
  void Act() {
    std::vector<const View*> targets;
    for (const Window& window : handset.phone.display().scene().windows) {
      if (window.modal) targets.clear();
      if (window.role != Window::Role::kApp) continue;
      for (const View& view : window.views) {
        if (view.on_click && !view.bounds.empty()) targets.push_back(&view);
      }
    }
    const unsigned roll = random_() % 100;
    if (roll < 5 || targets.empty()) return handset.Key(kKeyBack);
    if (roll < 12)
      return handset.Swipe({540, 1200}, {540, 400 + 1600 * static_cast<int>(roll % 2)});
    const View& target = *targets[random_() % targets.size()];
    if (target.on_text && roll < 70) {
      return handset.phone.SetText(target.bounds.centre(), "<é \"&\x01>", [](bool) {});
    }
    handset.Press(target.bounds.centre(), target.on_long_click && roll > 94 ? 450ms : 0ms);
  }

  std::mt19937 random_;
};

TEST(Fuzzing, FourDemoDevicesFindAFewFaultsInTwentySeconds) {
  constexpr int kRuns = 8;
  std::map<std::string, long> hits;
  double distinct = 0;
  double crashes = 0;
  for (int run = 0; run < kRuns; ++run) {
    std::set<std::string> found;
    for (int device = 0; device < 4; ++device) {
      Fuzzer fuzzer(DemoBlueprint(), run * 4 + device);
      fuzzer.Run(20s);
      for (const auto& [name, count] : fuzzer.handset.tally().faults) {
        found.insert(name);
        hits[name] += count;
        crashes += count;
      }
    }
    distinct += found.size();
  }
  SCOPED_TRACE(::testing::PrintToString(hits));
  EXPECT_NEAR(distinct / kRuns, 4, 1);
  EXPECT_LE(crashes / kRuns / 4, 2);
  EXPECT_EQ(hits.size(), 7);
}

TEST(Fuzzing, FindsNothingWhereNothingIsPlanted) {
  Fuzzer fuzzer(WithoutTraps(DemoBlueprint()), 1);
  fuzzer.Run(100s);
  EXPECT_TRUE(fuzzer.handset.tally().faults.empty());
  EXPECT_GT(fuzzer.handset.tally().inputs(), 1000);
}

TEST(Fuzzing, SeededAppsRepeatDifferAndHaveFaults) {
  const auto outcome = [](std::uint32_t seed) {
    Fuzzer fuzzer(SeededBlueprint(seed), 0);
    fuzzer.Run(60s);
    return std::pair(fuzzer.handset.tally().faults, *fuzzer.handset.phone.display().tree());
  };
  std::set<std::string> trees;
  for (const std::uint32_t seed : {1, 2, 3}) {
    const auto [faults, tree] = outcome(seed);
    EXPECT_FALSE(faults.empty()) << seed;
    trees.insert(tree);
  }
  EXPECT_EQ(trees.size(), 3);
  EXPECT_TRUE(trees.contains(outcome(1).second));
}

TEST(Fuzzing, EveryTreeIsWellFormedAndOfRealSize) {
  constexpr int kSteps = 300;
  for (const Blueprint& app : {DemoBlueprint(), SeededBlueprint(7)}) {
    Fuzzer fuzzer(app, 5);
    double bytes = 0;
    for (int step = 0; step < kSteps; ++step) {
      fuzzer.Run(1ms);
      const auto xml = fuzzer.handset.phone.display().tree();
      pugi::xml_document tree;
      ASSERT_TRUE(tree.load_string(xml->c_str())) << *xml;
      ASSERT_EQ(xml->find('\x01'), std::string::npos);
      ASSERT_TRUE(tree.select_nodes("/hierarchy/node[not(@window-type)]").empty()) << *xml;
      ASSERT_TRUE(tree.select_nodes("//node[@index != count(preceding-sibling::node)]").empty());
      bytes += xml->size();
    }
    EXPECT_NEAR(bytes / kSteps, 25'000, 5'000);
  }
}

}  // namespace
}  // namespace troop::sim
