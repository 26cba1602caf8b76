#include <csignal>
#include <set>
#include <thread>

#include "emulator/android/simulation.h"
#include "emulator/child_process.h"
#include "tests/harness/cli/simulated_test.h"

namespace troop::testing {
namespace {

using namespace std::chrono_literals;

class SimulatedRun : public SimulatedTest {
 protected:
  // These are no input to the simulator.
  int Errands() const { return Performed("intent") + Performed("system"); }

  // On a stalled host, input may arrive after it was given up. With none given up, these are exact.
  void ExpectCountsToMatch() const {
    const int given_up = summary()["unconfirmed_actions"];
    const int nudges = summary()["nudges"];
    const auto expect = [&](const char* kind, int counted, int inputs_each) {
      EXPECT_GE(Simulated(kind), counted) << kind;
      EXPECT_LE(Simulated(kind), counted + given_up * inputs_each) << kind;
    };
    expect("inputs", summary()["actions"].get<int>() - Errands() + Performed("double-tap") + nudges,
           2);
    expect("keys", Performed("key") + Performed("back") + nudges, 1);
    expect("texts", Performed("text"), 1);
  }

  // Starts a long run, and returns once its summary says that it has stored a finding.
  void StartAndAwaitAFinding(std::optional<ChildProcess>& troop) const {
    troop.emplace(ChildProcess::Options{.command = Words{BuiltProgram("troop"), "run", "-o", run(),
                                                         "-j2", "--rate=0", "--duration=1h"} +
                                                   Sim({"--no-latency"}),
                                        .environment = {{"TMPDIR", Scratch("")}}});
    while (!exists(run() / "summary.json") || summary()["findings"][0]["dir"].is_null()) {
      ASSERT_FALSE(troop->ExitStatus());
      std::this_thread::sleep_for(50ms);
    }
  }
};

TEST_F(SimulatedRun, CountsWhatTheSimulatorCountsAndKeepsToTheApp) {
  const CommandResult result = Run(Sim({"--no-faults", "--asleep", "--noisy-neighbour"}) +
                                   Words{"-j4", "--rate=40", "--actions=600"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(summary()["status"], "clean");
  EXPECT_EQ(summary()["actions"], 600);
  EXPECT_EQ(summary()["devices"].size(), 4);
  EXPECT_GT(summary()["coverage"]["states"], 5);
  ExpectCountsToMatch();
  if (summary()["unconfirmed_actions"] > 0) return;  // a late touch lands on another screen
  EXPECT_EQ(Simulated("status_bar_touches"), 0);
  EXPECT_LE(summary()["fresh_actions"], Simulated("fresh") + Errands());
}

TEST_F(SimulatedRun, NeverDoubleTapsByAccident) {
  const Words taps = {"-j8", "--rate=0", "--only=tap,swipe", "--actions=600"};
  ASSERT_EQ(Run(Sim({"--no-faults"}) + taps).status, 0);
  EXPECT_EQ(Simulated("double_taps"), 0);
}

TEST_F(SimulatedRun, KeepsOffTheKeyboardWithoutTheAgent) {
  const CommandResult result = Run(Sim({"--no-faults", "--no-latency", "--no-agent"}) +
                                   Words{"-j4", "--rate=0", "--only=tap", "--actions=400"});
  ASSERT_EQ(result.status, 3) << result.err;  // all of its time was degraded
  EXPECT_GT(summary()["degraded_seconds"], 0);
  EXPECT_NE(result.err.find("uiautomator dump"), std::string::npos);
  EXPECT_EQ(Simulated("keyboard_touches") + Simulated("status_bar_touches"), 0);
}

TEST_F(SimulatedRun, CountsNoInputThatWasDropped) {
  ASSERT_EQ(Run(Sim({"--no-faults", "--drop-input", "0.05"}) +
                Words{"-j8", "--actions=200", "--max-lost=100"})
                .status,
            0);
  EXPECT_GT(Simulated("dropped"), 0);
  EXPECT_GT(summary()["unconfirmed_actions"], 0);
  EXPECT_LE(summary()["actions"], Simulated("inputs") + Errands());
}

TEST_F(SimulatedRun, FilmsPlantedFaults) {
  const CommandResult result =
      Run(Sim({"--no-latency", "--anr-timeout", "300"}) +
          Words{"-j12", "--rate=0", "--actions=12000", "--only=tap,text,back,swipe"});
  ASSERT_EQ(result.status, 1) << result.err;
  const Json findings = summary()["findings"];
  std::set<std::string> kinds;
  for (const Json& finding : findings) {
    kinds.insert(finding["kind"]);
    ExpectWholeFolder(finding);
    if (finding["kind"] == "death") {
      EXPECT_EQ(finding["title"], "Process died in dev.troop.demo/dev.troop.demo.ReviewActivity");
    }
    EXPECT_NE(result.out.find(finding["dir"].get<std::string>() + "/backtrack.mp4"),
              std::string::npos);
  }
  kinds.erase("anr");  // planted too deep to be sure of in a short run
  EXPECT_EQ(kinds, (std::set<std::string>{"death", "java", "native"}));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(run() / "findings"), {}),
            findings.size());
}

TEST_F(SimulatedRun, InstallsARealApk) {
  SKIP_WITHOUT_DOWNLOAD(kApiDemos);
  const Words flags =
      Sim({"--no-faults"}) + Words{"--apk", DownloadPath(kApiDemos), "--actions=10"};
  ExpectRefusal(Run(flags + Words{"-p", "com.other"}), 2, "holds io.appium.android.apis");
  ASSERT_EQ(Run(flags).status, 0);
  EXPECT_EQ(summary()["package"], "io.appium.android.apis");
  EXPECT_EQ(summary()["coverage"]["activities_total"], 331);
}

TEST_F(SimulatedRun, StopsAtCtrlCWithItsResultsWritten) {
  std::optional<ChildProcess> troop;
  ASSERT_NO_FATAL_FAILURE(StartAndAwaitAFinding(troop));
  kill(troop->pid(), SIGINT);
  while (!troop->ExitStatus()) std::this_thread::sleep_for(10ms);
  EXPECT_EQ(troop->ExitStatus(), 1);
  EXPECT_EQ(summary()["problems"], Json::array({"interrupted"}));
  const Json findings = summary()["findings"];
  for (const Json& finding : findings) ExpectWholeFolder(finding);
}

TEST_F(SimulatedRun, LeavesItsFindingsAndNoSimulatorWhenKilled) {
  std::optional<ChildProcess> troop;
  ASSERT_NO_FATAL_FAILURE(StartAndAwaitAFinding(troop));
  kill(troop->pid(), SIGKILL);
  while (!exists(Scratch("stats.json"))) std::this_thread::sleep_for(10ms);  // written as it exits
  EXPECT_EQ(summary()["status"], "running");
  EXPECT_TRUE(exists(run() / summary()["findings"][0]["dir"].get<std::string>() / "backtrack.mp4"));
}

TEST_F(SimulatedRun, BenchReportsRatesAndStages) {
  const CommandResult result =
      Troop(Words{"bench", "--json", "--actions=100", "-o", run()} + Sim({"--no-latency"}));
  ASSERT_EQ(result.status, 0) << result.err;
  const Json report = Json::parse(result.out);
  EXPECT_EQ(report["simulated"], true);
  EXPECT_EQ(report["stages"]["confirm"]["count"].get<int>() +
                report["stages"]["errand"]["count"].get<int>(),
            100);
  EXPECT_GT(report["stages"]["read"]["p50_ms"], 0);
  EXPECT_GT(report["harness_cpu_ms_per_action"], 0);
}

TEST_F(SimulatedRun, RefusesAWrongPackageAndLeavesNoFolder) {
  ExpectRefusal(Run(Sim({}) + Words{"-p", "dev.troop.demmo"}), 2, "did you mean dev.troop.demo?");
  EXPECT_FALSE(exists(run()));
}

// troop finds these as it would a user's own emulators.
TEST_F(SimulatedRun, FindsRunningEmulatorsAndNamesAMissingOne) {
  const android::Simulation emulators(
      {.program = BuiltProgram("troop-sim"), .count = 2, .arguments = {"--no-faults"}});
  const auto run_on = [&](const Words& flags) {
    return RunCommand(
        Words{BuiltProgram("troop"), "run", "-p", "dev.troop.demo", "--actions=10", "-o", run()} +
            flags,
        {{"ANDROID_ADB_SERVER_PORT", std::to_string(emulators.host().adb_port)},
         {"XDG_RUNTIME_DIR", emulators.host().discovery.parent_path().parent_path()}});
  };
  ExpectRefusal(run_on({"--serial", "emulator-5554"}), 3, "adb lists no device emulator-5554");
  ASSERT_EQ(run_on({}).status, 0);
  EXPECT_EQ(summary()["devices"].size(), 2);
}

TEST_F(SimulatedRun, OverwritesNoEarlierRun) {
  create_directory(run());
  Write("run/summary.json", "precious");
  ExpectRefusal(Run(Sim({})), 2, "is not empty");
  EXPECT_EQ(ReadFile(run() / "summary.json"), "precious");
}

TEST_F(SimulatedRun, RefusesBadFlags) {
  ExpectRefusal(Troop({"rnu"}), 2, "rnu");
  ExpectRefusal(Run({}), 2, "say what to test");
  ExpectRefusal(Run({"-p", "a.b", "-j2"}), 2, "-j needs --avd, --sim or --web");
  ExpectRefusal(Run({"--apk", Write("a.apk", "no zip")}), 2, "a.apk");
  for (const std::string flag : {"--rate=-1", "--rate=nan", "--duration=0", "--duration=3weeks",
                                 "--duration=1h30", "--actions=0", "--jobs=0", "--seed=-1",
                                 "--only=poke", "--strategy=best", "--backtrack=0"}) {
    ExpectRefusal(Run({"--sim", flag}), 2, flag.substr(0, flag.find('=')));
  }
}

}  // namespace
}  // namespace troop::testing
