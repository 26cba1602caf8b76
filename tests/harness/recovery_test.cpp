#include <map>

#include <gmock/gmock.h>

#include "emulator/silence.h"
#include "fuzz/campaign.h"
#include "fuzz/seconds.h"
#include "tests/harness/fake_fleet.h"

namespace troop::testing {
namespace {

using namespace std::chrono_literals;
using Script = FakeDevice::Script;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

bool Always(int /*renewal*/) { return true; }

Script DyingAt(int action, std::function<bool(int)> renews = Always) {
  return {.after_action =
              [=](int count, FakeDevice& device) {
                if (count == action) device.Die();
              },
          .renews = std::move(renews)};
}

class RecoveryTest : public FakeFleetTest {
 protected:
  Summary Fuzz(const std::vector<Script>& scripts, const Budget::Limits& limits,
               std::set<FaultKind> stop_on = {}) {
    Casebook casebook;
    Campaign campaign({.limits = limits, .stop_on = std::move(stop_on)}, InfoOf(scripts), casebook);
    return Run(scripts, campaign, casebook, 20);
  }

  std::ptrdiff_t Renewals(int device = 0) const {
    return std::ranges::count(record(device).resets, ResetKind::kRenew);
  }
};

TEST_F(RecoveryTest, BacksOffUntilALostDeviceIsBackWhileTheOthersHoldTheirRate) {
  const Summary summary =
      Fuzz({DyingAt(100, [](int renewal) { return renewal == 4; }), {}}, {5min});
  const Health& health = summary.devices[0].health;
  EXPECT_NEAR(InSeconds(health.lost), 1 + 2 + 4 + 8, 0.5);
  EXPECT_EQ(health.recoveries, 1);
  EXPECT_EQ(health.trouble, "unplugged");
  EXPECT_NEAR(summary.devices[0].seconds, 300, 0.1);
  EXPECT_NEAR(summary.devices[0].actions, 20 * (300 - 15), 60);
  EXPECT_NEAR(summary.devices[1].rate(), 20, 0.1);
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
}

TEST_F(RecoveryTest, MuchLostOrDegradedTimeMakesARunIncomplete) {
  const Summary lost = Fuzz({DyingAt(100, [](int renewal) { return renewal == 4; })}, {1min});
  EXPECT_THAT(lost.Problems(), ElementsAre(HasSubstr("for 26% of their time")));
  EXPECT_EQ(lost.Status(), ExitStatus::kIncomplete);

  const Script limping{.after_action = [](int count, FakeDevice& device) {
    if (count == 200 || count == 400) device.Emit(Degraded{count == 200 ? "no agent" : ""});
  }};
  const Summary degraded = Fuzz({limping}, {1min});
  EXPECT_NEAR(InSeconds(degraded.health().degraded), 10, 0.7);
  EXPECT_THAT(degraded.Problems(), ElementsAre(HasSubstr("no agent")));
}

TEST_F(RecoveryTest, TheWaitForActionsThatNeverArriveIsLost) {
  // Of every five seconds, four go to actions that a read then gives up.
  const Script numb{.read_time = 1s, .drops = [](int count) { return count % 5 != 0; }};
  Casebook casebook;
  Campaign campaign({.limits = {100s}}, InfoOf({numb}), casebook);
  const Summary summary = Run({numb}, campaign, casebook, /*rate=*/0);
  EXPECT_NEAR(InSeconds(summary.health().lost), 80, 4);
  EXPECT_THAT(summary.Problems(), ElementsAre(HasSubstr("never arrived")));
  EXPECT_EQ(summary.Status(), ExitStatus::kIncomplete);
}

TEST_F(RecoveryTest, AFrozenAppLosesNoTimeThoughItTakesNoInput) {
  const Script script{.drops = [](int count) { return count == 11; },
                      .after_action =
                          [](int count, FakeDevice& device) {
                            if (count == 10) device.CrashAfter(5s, Crash("a", FaultKind::kAnr));
                            if (count == 10) device.Freeze(6s);
                          }};
  const Summary summary = Fuzz({script}, {1min});
  EXPECT_EQ(summary.health().lost, 0s);
  EXPECT_EQ(summary.Status(), ExitStatus::kFindings);
}

TEST_F(RecoveryTest, ASilenceIsLostFromTheFirstUnansweredCall) {
  const auto freezing = [](Duration time, const char* otherwise) {
    return Script{.after_action = [=](int count, FakeDevice& device) {
      if (count == 1) device.Emit(Degraded{otherwise});
      if (count != 100 && count != 300) return;
      device.Freeze(time);
      device.EmitAfter(kShortestSilence, Degraded{kSilence});
      device.EmitAfter(time, Degraded{otherwise});
    }};
  };
  const Summary brief = Fuzz({freezing(2s, "")}, {1min});
  EXPECT_NEAR(InSeconds(brief.health().lost), 2 * 2, 0.1);
  EXPECT_EQ(brief.health().degraded, 0s);
  EXPECT_THAT(brief.Problems(), ElementsAre(HasSubstr(kSilence)));

  const Health limping = Fuzz({freezing(6s, "no agent")}, {1min}).health();
  EXPECT_NEAR(InSeconds(limping.lost), 2 * 6, 0.1);
  EXPECT_NEAR(InSeconds(limping.degraded), 60 - 2 * 6, 0.2);

  Starve(true);
  EXPECT_EQ(Fuzz({freezing(2s, "")}, {1min}).health().lost, 0s);
  EXPECT_NEAR(InSeconds(Fuzz({freezing(8s, "")}, {1min}).health().lost), 2 * (8 - 3), 0.1);
}

TEST(Steward, CountsASilenceThatEndsInALossOnce) {
  const Time start = std::chrono::steady_clock::now();
  Steward steward({.renewable = true}, 0);
  steward.HearReset(start);
  steward.Ask(start + 1s);
  steward.Degrade(kSilence, /*host_is_starved=*/false, start + 3s);
  EXPECT_FALSE(steward.answers());
  steward.Account(start + 5s);
  steward.Lose({"frozen"}, start + 11s);
  steward.HearReset(start + 20s);
  steward.Account(start + 30s);
  EXPECT_TRUE(steward.answers());
  EXPECT_EQ(steward.health().lost, 19s);
  EXPECT_EQ(steward.health().recoveries, 1);
}

TEST_F(RecoveryTest, RetiresADeviceThatKeepsFailing) {
  const Script gone = DyingAt(100, [](int) { return false; });
  const Script flapping{.after_action =
                            [](int count, FakeDevice& device) {
                              if (count % 5 == 0) device.Die();
                            },
                        .renews = Always};
  const Script deaf{.drops = [](int count) { return count > 100; }, .renews = Always};
  for (const Script& script : {gone, flapping, deaf}) {
    const Summary summary = Fuzz({script, {}}, {3min});
    EXPECT_EQ(Renewals(), Steward::kMaxFailures - 1);
    EXPECT_THAT(summary.Problems(), ElementsAre(HasSubstr("fake-0: retired after 8 failures")));
    EXPECT_EQ(summary.health().retired, 1);
    EXPECT_NEAR(InSeconds(summary.health().lost), 180, 10);
    EXPECT_EQ(summary.Status(), ExitStatus::kIncomplete);
  }
}

TEST_F(RecoveryTest, NeverRetiresADeviceThatWorksBetweenItsFailures) {
  const Script script{.after_action =
                          [](int count, FakeDevice& device) {
                            if (count % 700 == 0) device.Die();
                          },
                      .renews = Always};
  const Summary summary = Fuzz({script}, {.actions = 7'500});
  EXPECT_EQ(summary.total.actions, 7'500);
  EXPECT_EQ(summary.health().recoveries, 10);
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
}

TEST_F(RecoveryTest, EndsOnTimeOrWithTheLastActionWhileADeviceIsDown) {
  const Script gone = DyingAt(20, [](int) { return false; });
  EXPECT_NEAR(Fuzz({gone}, {10s}).total.seconds, 10, 0.01);
  const Summary counted = Fuzz({gone, {}}, {.actions = 200});
  EXPECT_EQ(counted.total.actions, 200);
  EXPECT_LT(counted.total.seconds, 11);
}

TEST_F(RecoveryTest, CountsNoLossPastTheEndOfTheRun) {
  const Script script{.after_action =
                          [](int count, FakeDevice& device) {
                            if (count == 1'180) device.Freeze(1h);
                          },
                      .renews = Always};
  const Summary summary = Fuzz({script}, {1min});
  EXPECT_NEAR(InSeconds(summary.health().lost), 1, 0.7);
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
}

TEST_F(RecoveryTest, DoubtsBadInputFromADeviceThatHasWorked) {
  const Script script{.after_action =
                          [](int count, FakeDevice& device) {
                            if (count == 50) device.Emit(DeviceLost{"no such package", true});
                          },
                      .renews = Always};
  EXPECT_EQ(Fuzz({script}, {.actions = 100}).health().recoveries, 1);
}

TEST_F(RecoveryTest, StopsAtACrashThatFollowsASuspectedFreeze) {
  Starve(true);
  const Script script{.after_action = [](int count, FakeDevice& device) {
    if (count != 10) return;
    device.Emit(Crash("Main.draw", FaultKind::kAnr));
    device.Emit(Crash("Cart.add"));
  }};
  EXPECT_THAT(Fuzz({script}, {1min}, {FaultKind::kJava}).Problems(),
              ElementsAre("stopped at a fault"));
}

TEST_F(RecoveryTest, AResumedRunNeedsNoActionInItsLastMoment) {
  Script script;
  script.read_time = 1s;
  EXPECT_THAT(Fuzz({script}, {.time = 30ms}).devices[0].problem, HasSubstr("in time"));
  EXPECT_EQ(Fuzz({script}, {.time = 30ms, .acted_before = true}).devices[0].problem, "");
}

TEST_F(RecoveryTest, TriesAFirstStartAgainOnlyIfTroopBootsTheDevice) {
  Script script{.after_reset =
                    [](int count, FakeDevice& device) {
                      if (count == 1) device.Die();
                    },
                .renews = Always};
  EXPECT_THAT(Fuzz({script}, {10s}).Problems(), ElementsAre("unplugged"));
  script.booted_by_troop = true;
  const Summary summary = Fuzz({script}, {10s});
  EXPECT_NEAR(summary.total.actions, 200, 15);
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
}

TEST_F(RecoveryTest, RecyclesDevicesInTurnAndCallsThatNoLoss) {
  const Script script{.renews = Always, .lifetime = 1min};
  const Summary summary = Fuzz({script, script}, {175s});
  EXPECT_EQ(Renewals(0), 2);
  EXPECT_EQ(Renewals(1), 3) << "its first life is shorter";
  EXPECT_EQ(summary.health().recycles, 5);
  EXPECT_EQ(summary.health().lost, 0s);
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
}

TEST_F(RecoveryTest, AFreezeOnAStarvedHostCountsOnlyIfItComesBackOnAHealthyOne) {
  const Script script{.after_action = [this](int count, FakeDevice& device) {
    Starve(count < 150);
    if (count % 100 == 0) device.Emit(Crash("Main.sync", FaultKind::kAnr));
  }};
  const Summary once = Fuzz({script}, {.actions = 140}, {FaultKind::kAnr});
  EXPECT_EQ(once.findings.at(0).doubt, "the host was starved");
  EXPECT_EQ(Json::parse(Stored(once.findings[0], "finding.json"))["suspected"], true);
  EXPECT_EQ(once.total.actions, 140);
  EXPECT_EQ(once.Status(), ExitStatus::kClean);

  const Summary twice = Fuzz({script}, {.actions = 250});
  const Json stored = Json::parse(Stored(twice.findings.at(0), "finding.json"));
  EXPECT_EQ(stored["suspected"], false);
  EXPECT_EQ(stored["smallest"]["steps"], 100) << "the example that is beyond doubt";
  EXPECT_EQ(twice.Status(), ExitStatus::kFindings);
}

TEST_F(RecoveryTest, ACrashOnAStarvedHostIsAFinding) {
  Starve(true);
  const Script script{.after_action = [](int, FakeDevice& device) { device.Emit(Crash("a")); }};
  EXPECT_EQ(Fuzz({script}, {.actions = 1}).Status(), ExitStatus::kFindings);
}

TEST_F(RecoveryTest, OutlastsAHostTooStarvedForTheAppToStart) {
  const Script script{.after_action =
                          [this](int count, FakeDevice& device) {
                            if (count != 10) return;
                            Starve(true);
                            device.Emit(Crash("Main.draw", FaultKind::kAnr));
                          },
                      .after_reset =
                          [this](int count, FakeDevice& device) {
                            if (count == 30) Starve(false);
                            if (count > 1 && count < 30)
                              device.Emit(Crash("Main.draw", FaultKind::kAnr));
                          }};
  const Summary summary = Fuzz({script}, {.actions = 100});
  EXPECT_EQ(summary.total.actions, 100);
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
}

TEST_F(RecoveryTest, ChaosLosesNoFindingAndInventsNone) {
  for (int seed = 0; seed < 2; ++seed) {
    Random random(seed);
    std::map<std::string, std::int64_t> crashes;
    int faults = 0;
    const auto crash = [&](FakeDevice& device) {
      const std::string method = "Bug.method" + std::string(random.Between(1, 20), 'x');
      ++crashes["Oops in " + method];
      device.Emit(Crash(method));
    };
    const std::vector<std::function<void(FakeDevice&)>> mishaps = {
        [](FakeDevice& device) { device.Die(); },
        [](FakeDevice& device) { device.Freeze(8s); },
        [](FakeDevice& device) { device.Emit(Degraded{"no agent"}); },
        [&](FakeDevice& device) { crash(device), device.Die(); },
        [&](FakeDevice& device) { device.Die(), crash(device); },
        [&](FakeDevice& device) {
          Fault freeze = Crash("Looper.poll", FaultKind::kAnr);
          freeze.doubt = "the device stalled";
          device.Emit(freeze);
        }};
    const Script script{.after_action =
                            [&](int, FakeDevice& device) {
                              if (random.Between(1, 200) == 1) crash(device);
                              if (faults == 200 || random.Between(1, 40) != 1) return;
                              ++faults;
                              random.Pick(mishaps)(device);
                            },
                        .renews = [&](int) { return random.Percent(90); }};
    const Summary summary = Fuzz(std::vector(32, script), {.actions = 12'000});

    std::map<std::string, std::int64_t> found;
    for (const Finding& finding : summary.findings) {
      if (!finding.suspected()) found[finding.title] = finding.count;
      EXPECT_FALSE(Stored(finding, "trace.jsonl").empty());
    }
    EXPECT_EQ(faults, 200) << seed;
    EXPECT_EQ(found, crashes) << seed;
    EXPECT_EQ(summary.total.actions, 12'000) << seed;
  }
}

}  // namespace
}  // namespace troop::testing
