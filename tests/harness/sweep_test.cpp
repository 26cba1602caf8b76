#include "fuzz/sweep.h"

#include <map>

#include <gmock/gmock.h>

#include "fuzz/campaign.h"
#include "tests/harness/fake_fleet.h"

namespace troop::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Result = Outcome::Result;
using Script = FakeDevice::Script;
using App = std::function<void(const Intent&, FakeDevice&)>;

std::string Named(int index) { return "app.C" + std::to_string(index) + "x"; }

std::shared_ptr<Surface> Receivers(int count) {
  auto surface = std::make_shared<Surface>(Surface{.package = std::string(kApp)});
  for (int index = 0; index < count; ++index) {
    surface->components.push_back({.kind = Component::Kind::kReceiver, .name = Named(index)});
  }
  return surface;
}

Script Running(std::shared_ptr<const Surface> surface, const App& app = [](auto&, auto&) {}) {
  return {.surface = std::move(surface),
          .receive = [app](const Intent& intent, FakeDevice& device) {
            app(intent, device);
            return "";
          }};
}

// Its stack does not name the component.
App CrashingOn(const std::map<std::string, Duration>& delays) {
  return [=](const Intent& intent, FakeDevice& device) {
    const auto delay = delays.find(intent.component);
    if (delay != delays.end()) device.CrashAfter(delay->second, Crash("Bug." + intent.component));
  };
}

class SweepTest : public FakeFleetTest {
 protected:
  Summary Sweep(const std::vector<Script>& scripts, const troop::Sweep::Options& options = {}) {
    Casebook casebook;
    Agenda agenda({});
    troop::Sweep sweep(options, InfoOf(scripts), agenda, casebook);
    Summary summary = Run(scripts, sweep, casebook, 0);
    agenda.Close();
    summary.sweep = counts_ = agenda.counts();
    outcomes_ = agenda.TakeSettled();
    return summary;
  }

  std::set<std::string> Components(Result result) const {
    std::set<std::string> names;
    for (const Outcome& outcome : outcomes_) {
      if (outcome.result == result) names.insert(outcome.attempt.make().component);
    }
    return names;
  }

  const Agenda::Counts& counts() const { return counts_; }
  const std::vector<Outcome>& outcomes() const { return outcomes_; }

 private:
  Agenda::Counts counts_;
  std::vector<Outcome> outcomes_;
};

TEST_F(SweepTest, LosesNoAttemptAndNoCulpritWithADeviceThatDies) {
  for (int period = 3; period < 20; period += 4) {
    int sent = 0;
    Script script = Running(Receivers(20), [&](const Intent& intent, FakeDevice& device) {
      CrashingOn({{Named(7), 10ms}})(intent, device);
      ++sent;
      if (sent % period == 0 && sent < 3 * period) device.Die();
    });
    script.renews = [](int) { return true; };
    const Summary summary = Sweep({script});
    EXPECT_EQ(Components(Result::kCrashed), std::set{Named(7)}) << period;
    EXPECT_EQ(outcomes().size(), counts().planned) << period;
    EXPECT_EQ(counts().of(Result::kUnsent) + counts().unwatched, 0) << period;
    EXPECT_GT(summary.health().recoveries, 0) << period;
  }
}

TEST_F(SweepTest, EndsThoughEveryLaunchIsInDoubt) {
  Script script = Running(Receivers(3));
  script.after_reset = [](int, FakeDevice& device) {
    Fault death = Crash("exit", FaultKind::kDeath);
    death.doubt = "the device was out of memory";
    device.Emit(death);
  };
  EXPECT_EQ(Sweep({script}).Status(), ExitStatus::kIncomplete);
}

TEST_F(SweepTest, EndsWithoutWaitingForADeviceThatIsDown) {
  Script dying = Running(Receivers(20), [](const Intent&, FakeDevice& device) {
    if (device.received().size() == 2) device.Die();
  });
  dying.renews = [](int) { return false; };
  const Summary summary = Sweep({dying, Running(Receivers(20))});
  EXPECT_EQ(counts().of(Result::kDelivered), counts().planned);
  EXPECT_EQ(summary.health().retired, 0);
  EXPECT_LT(summary.total.seconds, 20);
}

TEST_F(SweepTest, SplitsACleanAppAcrossTheFleetAndEnds) {
  const Summary summary = Sweep(std::vector(4, Running(Receivers(2'000))));
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
  EXPECT_EQ(Components(Result::kDelivered).size(), 2'000);
  for (int device = 0; device < 4; ++device) {
    EXPECT_EQ(record(device).actions.size(), 500);
    EXPECT_EQ(record(device).resets.size(), 1);
  }
}

TEST_F(SweepTest, RecordsARefusalAndItsReason) {
  Script script = Running(Receivers(500));
  script.receive = [](const Intent& intent, auto&) {
    return intent.component == Named(9) ? "" : "no";
  };
  const Summary summary = Sweep({script});
  EXPECT_EQ(summary.Status(), ExitStatus::kClean);
  EXPECT_THAT(Components(Result::kDelivered), ElementsAre(Named(9)));
  EXPECT_EQ(counts().of(Result::kRefused), 499);
  EXPECT_EQ(outcomes().front().refusal, "no");
  EXPECT_EQ(summary.total.actions, 1);
  EXPECT_EQ(summary.refused_actions, 499);
}

TEST_F(SweepTest, TriesAgainAfterAMishapAndIsIncompleteIfThatLasts) {
  int calls = 0;
  Script script = Running(Receivers(50));
  script.receive = [&](const Intent&, auto&) { return ++calls <= 20 ? "mishap" : ""; };
  EXPECT_EQ(Sweep({script}).Status(), ExitStatus::kClean);
  EXPECT_EQ(counts().of(Result::kDelivered), 50);

  script.receive = [](const Intent& intent, auto&) {
    return intent.component == Named(3) ? "mishap" : "";
  };
  EXPECT_THAT(Sweep({script}).Problems(), ElementsAre(HasSubstr("could not be delivered")));
}

TEST_F(SweepTest, SuspectsAnIntentThatKilledTheAppBeforeItCouldBeConfirmed) {
  Script script = Running(Receivers(20));
  script.receive = [](const Intent& intent, FakeDevice& device) {
    if (intent.component != Named(5)) return "";
    device.CrashAfter(0s, Crash("Provider.onCreate"));
    return "mishap";
  };
  Sweep({script});
  EXPECT_THAT(Components(Result::kCrashed), ElementsAre(Named(5)));
}

TEST_F(SweepTest, ExplainsACrashThatOnlyCuttingTheExtrasBringsOut) {
  const auto surface = Receivers(1);
  for (const char* key : {"a", "b", "c", "d"})
    surface->components[0].extras.push_back({key, ExtraType::kInt});
  const Summary summary = Sweep({Running(surface, [](const Intent& intent, FakeDevice& device) {
    if (intent.extras.size() == 2) return device.CrashAfter(0s, Crash("Bug.two"));
    const bool minus = std::ranges::count(intent.extras, Extra{"a", ExtraType::kInt, "-1"}) > 0;
    if (minus) device.CrashAfter(0s, Crash("Bug.minus"));
  })});
  ASSERT_EQ(summary.findings.size(), 2);
  EXPECT_EQ(summary.findings[1].reproduction.at(0).extras.size(), 2);
}

TEST_F(SweepTest, GivesNoCommandBeforeItKnowsThatTheAppLivesWithoutIt) {
  for (int seconds = 1; seconds < 20; ++seconds) {
    Script script = Running(Receivers(200));
    script.after_reset = [](int, FakeDevice& device) { device.CrashAfter(1s, Crash("Timer.run")); };
    const Summary summary = Sweep({script}, {.limits = {.time = seconds * 700ms + 1s}});
    EXPECT_EQ(summary.findings.at(0).Command(), "") << seconds;
  }
}

TEST_F(SweepTest, TiesEveryCrashToItsOwnIntentHoweverLateOrCrowded) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const int components = random.Between(5, 400);
    std::map<std::string, Duration> delays;
    for (int bug = random.Between(1, 8); bug > 0; --bug) {
      delays[Named(random.Between(0, components - 1))] =
          random.Between(0, random.Percent(50) ? 200 : 4'900) * 1ms;
    }
    const Summary summary = Sweep(
        std::vector(random.Between(1, 4), Running(Receivers(components), CrashingOn(delays))));

    ASSERT_EQ(summary.findings.size(), delays.size()) << seed;
    for (const Finding& finding : summary.findings) {
      ASSERT_EQ(finding.reproduction.size(), 1) << seed;
      EXPECT_EQ(finding.title, "Oops in Bug." + finding.reproduction[0].component) << seed;
    }
    EXPECT_EQ(counts().of(Result::kCrashed), delays.size()) << seed;
    EXPECT_EQ(counts().of(Result::kDelivered), components - delays.size()) << seed;
    EXPECT_THAT(summary.Problems(), ElementsAre()) << seed;
  }
}

TEST_F(SweepTest, PinsALateCrashInAFewRestarts) {
  const Summary summary = Sweep({Running(Receivers(400), CrashingOn({{Named(200), 4s}}))});
  EXPECT_THAT(Components(Result::kCrashed), ElementsAre(Named(200)));
  EXPECT_LE(record().resets.size(), 7);
  EXPECT_EQ(summary.findings.at(0).count, 1) << "sending it again is no new crash";
}

TEST_F(SweepTest, PinsTwoIntentsWithOneLateCrashInAFewRestartsToo) {
  const Summary summary =
      Sweep({Running(Receivers(400), [](const Intent& intent, FakeDevice& device) {
        const bool bad = intent.component == Named(200) || intent.component == Named(230);
        if (bad) device.CrashAfter(3s, Crash("Bug.shared"));
      })});
  EXPECT_THAT(Components(Result::kCrashed), ElementsAre(Named(200), Named(230)));
  EXPECT_LE(record().resets.size(), 14);
}

TEST_F(SweepTest, CutsAnIntentToTheExtrasThatMatterAndStoresItsCommand) {
  const auto surface = Receivers(1);
  for (const char* key : {"a", "b", "c", "d", "e", "f"}) {
    surface->components[0].extras.push_back({key, ExtraType::kInt});
  }
  const Summary summary = Sweep({Running(surface, [](const Intent& intent, FakeDevice& device) {
    const auto has = [&](const Extra& extra) {
      return std::ranges::count(intent.extras, extra) > 0;
    };
    if (has({"b", ExtraType::kInt, "1"}) && has({"e", ExtraType::kInt, "-1"})) {
      device.CrashAfter(30ms, Crash("Bug.minus"));
    }
  })});
  ASSERT_EQ(summary.findings.size(), 1);
  const Json stored = Json::parse(Stored(summary.findings[0], "finding.json"));
  EXPECT_THAT(stored["command"].get<std::string>(), ::testing::EndsWith(" --ei b 1 --ei e -1"));
  const std::string repro = Stored(summary.findings[0], "repro.jsonl");
  EXPECT_EQ(std::ranges::count(repro, '\n'), 3) << "a header, a reset and the intent";
  EXPECT_THAT(repro, HasSubstr(stored["intents"][0].dump()));
  EXPECT_EQ(stored["intents"][0]["extras"].size(), 2);
  EXPECT_EQ(TraceOf(summary.findings[0]).at(2)["intent"]["component"], Named(0));
}

TEST_F(SweepTest, StoresTheReproductionOfTheCommandThoughEveryLaneHasOne) {
  const App broken = [](const Intent&, FakeDevice& device) {
    device.CrashAfter(0s, Crash("Base.onReceive"));
  };
  const Summary summary = Sweep(std::vector(4, Running(Receivers(4), broken)));
  const Finding& finding = summary.findings.at(0);
  EXPECT_THAT(Stored(finding, "repro.jsonl"), HasSubstr(finding.reproduction.at(0).component));
}

TEST_F(SweepTest, FindsTwoIntentsThatCrashOnlyTogether) {
  const Summary summary =
      Sweep({Running(Receivers(60), [](const Intent& intent, FakeDevice& device) {
        const bool primed = std::ranges::count(device.received(), Named(7), &Intent::component) > 0;
        if (primed && intent.component == Named(40)) device.CrashAfter(0s, Crash("Bug.pair"));
      })});
  ASSERT_EQ(summary.findings.size(), 1);
  const std::vector<Intent>& intents = summary.findings[0].reproduction;
  ASSERT_EQ(intents.size(), 2);
  EXPECT_EQ(intents[0].component, Named(7));
  EXPECT_EQ(intents[1].component, Named(40));
}

TEST_F(SweepTest, BlamesNoIntentForAnAppThatCrashesByItself) {
  for (const Duration life : {200ms, 1'000ms, 3'000ms, 7'000ms}) {
    Script script = Running(Receivers(200));
    script.after_reset = [=](int, FakeDevice& device) {
      device.CrashAfter(life, Crash("Timer.run"));
    };
    const Summary summary = Sweep({script, script});
    ASSERT_EQ(summary.findings.size(), 1);
    EXPECT_EQ(summary.findings[0].Command(), "");
    EXPECT_EQ(counts().of(Result::kCrashed), 0) << life.count();
    EXPECT_EQ(counts().of(Result::kDelivered), 200);
  }
}

TEST_F(SweepTest, GivesNoCommandForACrashThatNeverComesAgain) {
  bool crashed = false;
  const Summary summary =
      Sweep({Running(Receivers(50), [&](const Intent& intent, FakeDevice& device) {
        if (intent.component == Named(20) && !std::exchange(crashed, true)) {
          device.CrashAfter(0s, Crash("Bug.once"));
        }
      })});
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_EQ(summary.findings[0].Command(), "");
  EXPECT_EQ(counts().of(Result::kDelivered), 50);
}

TEST_F(SweepTest, TiesAHangToItsIntentWhicheverActivityIsInFront) {
  const Summary summary =
      Sweep({Running(Receivers(30), [](const Intent& intent, FakeDevice& device) {
        if (intent.component == Named(3)) device.Open("app/Other");
        if (intent.component != Named(10)) return;
        device.Freeze(7s);
        device.CrashAfter(
            6s, {.kind = FaultKind::kAnr, .causes = {{"", "Input dispatching timed out"}}});
      })});
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_THAT(Components(Result::kCrashed), ElementsAre(Named(10)));
}

TEST_F(SweepTest, HandsALostDevicesShareToTheOthers) {
  const auto surface = Receivers(300);
  const Script doomed = Running(surface, [](const Intent&, FakeDevice& device) {
    if (device.received().size() == 140) device.Emit(DeviceLost{"gone"});
  });
  Sweep({doomed, Running(surface)});
  EXPECT_EQ(counts().of(Result::kDelivered), 300);
  EXPECT_EQ(counts().unwatched, 0);
}

TEST_F(SweepTest, IsIncompleteWhenCutShort) {
  for (const Budget::Limits& limits : {Budget::Limits{.time = 2s}, Budget::Limits{.actions = 10}}) {
    const Summary summary = Sweep({Running(Receivers(100))}, {.limits = limits});
    EXPECT_EQ(summary.Status(), ExitStatus::kIncomplete);
    EXPECT_THAT(summary.Problems(), ElementsAre(HasSubstr("of 100 attempts unsent")));
    EXPECT_EQ(counts().of(Result::kDelivered), summary.total.actions);
  }
  const Summary unwatched = Sweep({Running(Receivers(10))}, {.limits = {.time = 2s}});
  EXPECT_THAT(unwatched.Problems(), ElementsAre(HasSubstr("late crash")));
}

TEST_F(SweepTest, IsIncompleteWithNothingWithinReach) {
  const auto surface = Receivers(1);
  surface->components[0].barrier = "not exported";
  const Summary summary = Sweep({Running(surface)});
  EXPECT_EQ(summary.Status(), ExitStatus::kIncomplete);
  EXPECT_THAT(summary.Problems(), ElementsAre(HasSubstr("no component is within reach")));
}

TEST_F(SweepTest, FuzzesEachActivityThatOpensOnce) {
  const auto surface = Receivers(6);
  for (Component& component : surface->components) {
    component.kind = Component::Kind::kActivity;
    component.filters = {{.actions = {"OPEN"}}};
  }
  std::map<std::string, int> touches;
  Script script =
      Running(surface, [](auto& intent, auto& device) { device.Open(intent.component); });
  script.after_action = [&](int, FakeDevice& device) {
    const bool fatal = ++touches[device.activity()] == 4 && device.activity() == Named(2);
    if (fatal) device.CrashAfter(0s, Crash("Button.onClick"));
  };
  const Summary summary = Sweep({script, script});

  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_THAT(Stored(summary.findings[0], "finding.json"),
              HasSubstr("\"opened_by\": \"adb shell am start -W --activity-clear-task -n"));
  EXPECT_EQ(summary.findings[0].opener.value_or(Intent()).component, Named(2));
  EXPECT_EQ(counts().of(Result::kDelivered), 12);
  for (int index = 0; index < 6; ++index) EXPECT_EQ(touches[Named(index)], index == 2 ? 4 : 10);
}

TEST_F(SweepTest, BlamesTheActivityThatWasTouchedThoughTheNextHasBeenOpened) {
  const auto surface = Receivers(3);
  for (Component& component : surface->components) component.kind = Component::Kind::kActivity;
  std::map<std::string, int> touches;
  Script script =
      Running(surface, [](auto& intent, auto& device) { device.Open(intent.component); });
  script.after_action = [&](int, FakeDevice& device) {
    if (++touches[device.activity()] < 10 || device.activity() != Named(0)) return;
    device.CrashAfter(device.last_action().duration + 30ms, Crash("Button.onClick"));
  };
  EXPECT_EQ(Sweep({script}).findings.at(0).opener.value_or(Intent()).component, Named(0));
  EXPECT_EQ(touches[Named(1)], 10);
}

class MixTest : public FakeFleetTest {
 protected:
  Summary Fuzz(const Script& script, const Campaign::Options& options) {
    Casebook casebook;
    Campaign campaign(options, InfoOf({script}), casebook);
    return Run({script}, campaign, casebook, 20);
  }
};

TEST_F(MixTest, SendsAFewNullIntentsAndOnlyTheUsualEvents) {
  const auto surface = Receivers(3);
  surface->components[1].barrier = "not exported";
  const Summary summary = Fuzz(Running(surface), {.limits = {.actions = 25'000}});
  std::map<std::string, int> errands;
  for (const Action& action : record().actions) {
    if (action.kind == ActionKind::kIntent) ++errands[action.intent->component];
    if (action.kind == ActionKind::kSystem) ++errands[std::string(Name(action.event.kind))];
  }
  EXPECT_NEAR(errands[Named(0)] + errands[Named(2)], 50, 20);
  using ::testing::Key;
  EXPECT_THAT(errands, ElementsAre(Key(Named(0)), Key(Named(2)), Key("background"), Key("battery"),
                                   Key("call"), Key("gps"), Key("low-memory"), Key("process-death"),
                                   Key("rotate"), Key("sms")));
  EXPECT_EQ(summary.total.actions, 25'000);
}

TEST_F(MixTest, ConfirmsANullIntentsCrashToo) {
  const Summary summary =
      Fuzz(Running(Receivers(3), CrashingOn({{Named(1), 300ms}})), {.limits = {.time = 20min}});
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_THAT(summary.findings[0].Command(), HasSubstr(Named(1).substr(3)));
}

TEST_F(MixTest, EndsWhenTheSystemRefusesEverything) {
  Script script = Running(Receivers(3));
  script.receive = [](auto&, auto&) { return "no"; };
  Monkey::Habits habits{.weights = {}};
  habits.weights[Move::kNullIntent] = 1;
  const Summary summary = Fuzz(script, {.habits = habits, .limits = {.actions = 10}});
  EXPECT_EQ(summary.Status(), ExitStatus::kIncomplete);
}

}  // namespace
}  // namespace troop::testing
