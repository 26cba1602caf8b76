#include <gtest/gtest.h>

#include "fuzz/campaign.h"
#include "harness/stored_run.h"
#include "harness/summary_json.h"
#include "tests/harness/fake_fleet.h"
#include "tests/testing/screens.h"

namespace troop::testing {
namespace {

using namespace std::chrono_literals;
using Script = FakeDevice::Script;

Script CrashingEvery(int actions, FaultKind kind = FaultKind::kJava) {
  return {.after_action = [=](int count, FakeDevice& device) {
    if (count % actions == 0) device.Emit(Crash("Cart.add", kind));
  }};
}

struct Plan {
  Monkey::Habits habits;
  std::uint64_t seed = 0;
  std::optional<Duration> time;
  std::optional<std::int64_t> actions;
};

class FleetTest : public FakeFleetTest {
 protected:
  Summary Fuzz(const std::vector<Script>& scripts, const Plan& plan, double rate = 20) {
    Casebook casebook;
    Campaign campaign({plan.habits, plan.seed, {plan.time, plan.actions}}, InfoOf(scripts),
                      casebook);
    return Run(scripts, campaign, casebook, rate);
  }
};

TEST_F(FleetTest, HoldsEveryDeviceToItsRate) {
  const Summary summary = Fuzz(std::vector<Script>(4), {.time = 5min});
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
  for (int i = 0; i < 4; ++i) {
    EXPECT_NEAR(summary.devices[i].rate(), 20, 0.3);
    EXPECT_EQ(summary.devices[i].actions, record(i).actions.size());
    EXPECT_EQ(summary.devices[i].fresh_actions, record(i).fresh);
    EXPECT_EQ(summary.devices[i].fresh_share(), 1);
  }
  EXPECT_NE(record(0).times.front(), record(1).times.front()) << "lanes are staggered";
}

TEST_F(FleetTest, RepeatsARunFromItsSeed) {
  const auto captions = [&](std::uint64_t seed, int device) {
    Fuzz(std::vector<Script>(2), {.seed = seed, .time = 10s});
    std::string text;
    for (const Action& action : record(device).actions) text += Caption(action);
    return text;
  };
  EXPECT_EQ(captions(1, 0), captions(1, 0));
  EXPECT_NE(captions(1, 0), captions(2, 0));
  EXPECT_NE(captions(1, 0), captions(1, 1));
}

TEST_F(FleetTest, PerformsExactlyTheActionsAskedForThoughSomeAreDropped) {
  for (int seed = 1; seed <= 20; ++seed) {
    const Script lossy{.read_time = seed * 13ms,
                       .drops = [=](int n) { return n % (seed + 2) == 0; }};
    const Summary summary = Fuzz({lossy, {}, lossy}, {.seed = 1U * seed, .actions = 37 * seed});
    EXPECT_EQ(summary.total.actions, 37 * seed);
    EXPECT_EQ(record(0).actions.size() + record(1).actions.size() + record(2).actions.size(),
              37 * seed);
    EXPECT_GT(summary.unconfirmed_actions, 0);
    EXPECT_EQ(summary.Status(), ExitStatus::kClean);
  }
}

TEST_F(FleetTest, FillsSlowReadsWithBlindActions) {
  const Summary summary = Fuzz({{.read_time = 200ms}}, {.time = 2min});
  EXPECT_NEAR(summary.total.rate(), 20, 1);
  EXPECT_NEAR(summary.total.fresh_rate(), 4, 1);
  EXPECT_EQ(summary.total.fresh_actions, record().fresh);
}

TEST_F(FleetTest, StaysFreshWithNoRateToKeepUpWith) {
  EXPECT_EQ(Fuzz({{.read_time = 200ms}}, {.time = 1min}, 0).total.fresh_share(), 1);
}

TEST_F(FleetTest, AFrozenAppIsNudgedOnceAndDelaysNoOther) {
  const Script freezing{.after_action = [](int count, FakeDevice& device) {
    if (count == 10) device.Freeze(2min);
  }};
  const Summary summary = Fuzz({freezing, {}}, {.time = 1min});
  EXPECT_EQ(record(0).actions.size(), 11);
  EXPECT_EQ(record(0).actions.back().key, Key::kShift);
  EXPECT_LE(summary.devices[0].actions, 10);
  EXPECT_NEAR(summary.devices[1].rate(), 20, 0.5);
  EXPECT_EQ(summary.Problems(), std::vector<std::string>{"fake-0: the device stopped answering"});
}

// As Android does, it reports the hang only once input is waiting.
Script HangingAfter(int actions) {
  const auto hang = [=](int count, FakeDevice& device) {
    if (count == actions) device.Freeze(10s);
    if (count == actions + 1) device.Emit(Crash("Main.sync", FaultKind::kAnr));
  };
  return {.after_action = hang, .after_reset = [=](int, FakeDevice& device) {
            if (actions == 0) hang(0, device);
          }};
}

TEST_F(FleetTest, FindsAHangAtLaunchOrAtTheVeryEnd) {
  EXPECT_EQ(Fuzz({HangingAfter(0)}, {.actions = 5}).findings.size(), 1);
  EXPECT_EQ(Fuzz({HangingAfter(5)}, {.actions = 5}).findings.size(), 1);
  const std::int64_t last = Fuzz({{}}, {.time = 1s}).total.actions;
  EXPECT_EQ(Fuzz({HangingAfter(last)}, {.time = 1s}).findings.size(), 1);
}

TEST_F(FleetTest, CountsANudgeApartFromTheActionsAskedFor) {
  const Script pausing{.after_action = [](int count, FakeDevice& device) {
    if (count == 10) device.Freeze(3s);
  }};
  const Summary summary = Fuzz({pausing}, {.actions = 50});
  EXPECT_EQ(summary.total.actions, 50);
  EXPECT_EQ(summary.nudges, 1);
  EXPECT_EQ(record().actions.size(), 51);
}

TEST_F(FleetTest, KeepsTheFirstAndTheSmallestExample) {
  const Script script{.after_action = [](int count, FakeDevice& device) {
    for (const int crash : {50, 80, 120, 127, 136}) {
      if (count == crash) device.Emit(Crash("Cart.add"));
    }
  }};
  const Finding finding = Fuzz({script}, {.actions = 150}).findings.at(0);
  const Json stored = Json::parse(Stored(finding, "finding.json"));
  EXPECT_EQ(stored["count"], 5);
  EXPECT_EQ(stored["steps"], 50);
  EXPECT_EQ(stored["smallest"], Json({{"steps", 7}, {"dir", "smallest-7"}}));
  EXPECT_EQ(std::ranges::count(Stored(finding, "smallest-7/trace.jsonl"), '\n'), 2 + 7);
  EXPECT_FALSE(exists(PathOf(finding) / "smallest-30"));
}

TEST_F(FleetTest, EndsWhenNoAllowedActionHasATarget) {
  const Script fieldless{.screen = Hierarchy(WindowOf(kApp, kDisplay, Button("a", kDisplay)))};
  Plan typing{.actions = 5};
  typing.habits.weights = {};
  typing.habits.weights[Move::kText] = 1;
  EXPECT_EQ(Fuzz({fieldless}, typing).Status(), ExitStatus::kIncomplete);
}

TEST_F(FleetTest, KeepsTypedTextOutOfTitlesAndPasswordsOutOfFiles) {
  std::string password;
  const Script echoing{.after_action = [&](int, FakeDevice& device) {
    const Action& action = record().actions.back();
    if (action.text.size() < 4) return;
    if (password.empty()) password = action.text;
    Fault fault = Crash("signIn", FaultKind::kException);
    fault.causes[0].message = fault.report = fault.log = "Bad password " + action.text + " again";
    device.Emit(fault);
  }};
  const Summary summary = Fuzz({echoing}, {.actions = 2'000});
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_EQ(summary.findings[0].title, "Oops: Bad password … again in signIn");
  for (const char* file : {"finding.json", "log.txt", "trace.jsonl", "screen.xml"}) {
    EXPECT_EQ(Stored(summary.findings[0], file).find(password), std::string::npos) << file;
  }
}

TEST_F(FleetTest, BoundsTheTitlesOfOnePlaceInTheCode) {
  const Script babbling{.after_action = [](int count, FakeDevice& device) {
    Fault fault = Crash("save", FaultKind::kException);
    fault.causes[0].message = std::string(count, 'z');
    device.Emit(fault);
  }};
  const Summary summary = Fuzz({babbling}, {.actions = 50});
  ASSERT_EQ(summary.findings.size(), Findings::kMaxTitlesOfAPlace + 1);
  EXPECT_EQ(summary.findings.back().title, "Oops in save");
}

TEST(Findings, BoundTheTitlesOfAPlaceAcrossAResume) {
  const ScratchFolder scratch;
  const RunFolder folder(scratch.path());
  WriteFile(folder.summary(), SummaryJson({}));
  Findings first(folder);
  for (int title = 0; title < Findings::kMaxTitlesOfAPlace; ++title) {
    first.Store(first.Count({FaultKind::kJava, std::to_string(title), "place"}), {});
  }
  first.Close();
  Findings resumed(folder, ReadRun(folder.path())->summary.findings);
  EXPECT_EQ(resumed.Count({FaultKind::kJava, "one more", "place"}).title, "place");
}

TEST(Findings, AskForEvidenceAgainAfterAFailedWrite) {
  const ScratchFolder scratch;
  const RunFolder folder(scratch.path());
  Findings findings(folder);
  const auto count = [&] { return findings.Count({FaultKind::kJava, "title", "place"}); };
  remove(folder.path() / "findings");
  findings.Store(count(), {.fault = Crash("a")});
  Findings::Counted again;
  while (!(again = count()).first()) std::this_thread::yield();
  create_directory(folder.path() / "findings");
  findings.Store(again, {.fault = Crash("a")});
  findings.Close();
  EXPECT_TRUE(exists(folder.path() / findings.List().at(0).folder / "finding.json"));
}

TEST_F(FleetTest, StoresACrashOnceAndCountsItsRepeats) {
  const Summary summary = Fuzz({CrashingEvery(100), CrashingEvery(100)}, {.time = 1min});
  ASSERT_EQ(summary.findings.size(), 1);
  const Finding& finding = summary.findings[0];
  EXPECT_EQ(summary.Status(), ExitStatus::kFindings);
  EXPECT_EQ(finding.title, "Oops in Cart.add");
  EXPECT_EQ(finding.count, record(0).actions.size() / 100 + record(1).actions.size() / 100);
  EXPECT_EQ(Json::parse(Stored(finding, "finding.json"))["count"], finding.count);
  EXPECT_GE(record().resets.size(), record().actions.size() / 100);
  EXPECT_TRUE(Stored(finding, "log.txt").starts_with("the report"));
  EXPECT_EQ(Screen(Stored(finding, "screen.xml")).activity(), "Main");
}

TEST_F(FleetTest, TracesEachActionSinceTheAppWasCleanButNoPassword) {
  Script script = CrashingEvery(100);
  script.after_action = [](int count, FakeDevice& device) {
    if (count % 100 == 0) device.Emit(Crash("Method" + std::to_string(count)));
  };
  const std::vector<Json> trace = TraceOf(Fuzz({script}, {.actions = 200}).findings.at(1));
  ASSERT_EQ(trace.size(), 102);
  EXPECT_EQ(trace[0]["format"], 1);
  EXPECT_EQ(trace[1]["reset"], "clear-data");
  int passwords = 0;
  for (int i = 0; i < 100; ++i) {
    const Action& action = record().actions[100 + i];
    EXPECT_EQ(trace[2 + i]["action"], Name(action.kind));
    EXPECT_EQ(trace[2 + i].value("widget", ""), action.widget);
    passwords += action.secret && trace[2 + i]["text"].is_null() ? 1 : 0;
  }
  EXPECT_GT(passwords, 0);

  script.strongest_reset = ResetKind::kRestart;
  const std::vector<Json> longer = TraceOf(Fuzz({script}, {.actions = 200}).findings.at(1));
  ASSERT_EQ(longer.size(), 203) << "a mere restart keeps the app's data";
  EXPECT_EQ(longer[102]["reset"], "restart");
}

TEST_F(FleetTest, BoundsATraceAndSaysSo) {
  const std::vector<Json> trace =
      TraceOf(Fuzz({CrashingEvery(2'500)}, {.actions = 2'500}).findings.at(0));
  EXPECT_EQ(trace.size(), Trace::kMaxEntries + 1);
  EXPECT_EQ(trace.front()["truncated"], true);
  EXPECT_EQ(trace.back()["step"], 2'500);
}

TEST_F(FleetTest, ReloadsAPageForANewExceptionAlone) {
  const Summary summary = Fuzz({CrashingEvery(10, FaultKind::kException)}, {.actions = 100});
  EXPECT_EQ(summary.findings.at(0).count, 10);
  EXPECT_EQ(record().resets.size(), 2);
}

TEST_F(FleetTest, GivesUpOnAnAppThatCrashesAtLaunch) {
  const Script script{
      .after_reset = [](int, FakeDevice& device) { device.Emit(Crash("onCreate")); }};
  const Summary summary = Fuzz({script}, {.actions = 100});
  EXPECT_EQ(summary.Status(), ExitStatus::kFindings);
  EXPECT_EQ(summary.Problems(), std::vector<std::string>{"the app fails each time that it starts"});
}

TEST_F(FleetTest, ARunThatTestedNothingIsIncomplete) {
  const Script elsewhere{.screen = Hierarchy(WindowOf("launcher", kDisplay))};
  const Script garbled{.screen = "<hierarchy"};
  const Script deaf{.drops = [](int) { return true; }};
  for (const Script& script : {elsewhere, garbled, deaf}) {
    EXPECT_EQ(Fuzz({script}, {.actions = 100}).Status(), ExitStatus::kIncomplete);
    EXPECT_EQ(Fuzz({script}, {.actions = 1}).Status(), ExitStatus::kIncomplete);
    EXPECT_EQ(Fuzz({script, {}}, {.time = 10s}).Status(), ExitStatus::kIncomplete);
  }
}

TEST_F(FleetTest, GoesOnWithoutALostDeviceAndSaysSo) {
  const Script dying{.after_action = [](int count, FakeDevice& device) {
    if (count == 5) device.Emit(DeviceLost{"unplugged"});
  }};
  const Summary summary = Fuzz({{}, dying}, {.actions = 300});
  EXPECT_EQ(summary.total.actions, 300);
  EXPECT_EQ(summary.Problems(), std::vector<std::string>{"fake-1: unplugged"});
  EXPECT_EQ(summary.Status(), ExitStatus::kIncomplete);
}

}  // namespace
}  // namespace troop::testing
