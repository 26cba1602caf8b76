#include <csignal>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <re2/re2.h>

#include "emulator/android/simulation.h"
#include "emulator/android/socket.h"
#include "emulator/child_process.h"
#include "tests/harness/cli/api_client.h"
#include "tests/harness/cli/simulated_test.h"

namespace troop::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::StartsWith;

// The first group of each line that the pattern matches in full.
Words Lines(const std::string& text, const std::string& pattern) {
  const RE2 line("(?m)^" + pattern + "$");
  Words found;
  re2::StringPiece rest = text;
  for (std::string group; RE2::FindAndConsume(&rest, line, &group);) found.push_back(group);
  return found;
}

// A launch that crashes the demo at once.
const Words kCrashingLaunch = {"--intent-action", "android.intent.action.VIEW", "--intent-data",
                               "https://trailhead.example/trails/x"};

// After its scripts, such a monkey presses nothing.
const Words kArrowsAlone = {"--pct-nav", "100"};

// Runs `troop monkey` in the scratch folder, which so stands for /sdcard.
class MonkeyCommand : public SimulatedTest {
 protected:
  Words Command(const Words& words) const {
    return Words{"/usr/bin/env", "-C", Scratch(""), BuiltProgram("troop"), "monkey"} + words;
  }

  CommandResult Monkey(const Words& words) const { return RunCommand(Command(words)); }

  Words OnSim(const Words& simulator_flags = {"--no-faults"}) const {
    Words words = {"--sim", "-s1", "--output-directory", "/sdcard/run"};
    for (const std::string& flag :
         simulator_flags + Words{"--no-latency", "--stats", Scratch("stats.json")}) {
      words = words + Words{"--sim-arg", flag};
    }
    return words;
  }

  // Writes a script that skips the sign-in page and presses these widgets.
  void LeadThrough(const Words& texts) const {
    Json steps;
    for (const std::string& text : Words{"Skip for now"} + texts) {
      steps.push_back({{"xpath", fmt::format("//*[@text='{0}' or @content-desc='{0}']", text)},
                       {"timeout", 60'000}});
    }
    Write("max.xpath.actions", Json::array({{{"prob", 1}, {"actions", steps}}}).dump());
  }

  Words Folders(std::string_view prefix) const {
    Words names;
    for (const fs::path& path : fs::directory_iterator(run())) {
      if (path.filename().string().starts_with(prefix)) names.push_back(path.filename());
    }
    return names;
  }
};

TEST_F(MonkeyCommand, TakesTheCommandLineOfMaximsManual) {
  Write("awl.strings", "dev.troop.demo.Nowhere\n");  // counts only if a flag names it
  Write("my-abl.strings", "dev.troop.demo.ReviewActivity\n");
  // A COUNT, since on a loaded machine any short time may pass before the app has shown itself.
  const CommandResult result =
      Monkey(OnSim() + Words{"-p", "dev.troop.demo", "--uiautomatormix", "-v", "-v", "--throttle",
                             "5", "--act-blacklist-file", "/sdcard/my-abl.strings",
                             "--pct-rotation", "0", "--imagepolling", "-s-42", "30"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, StartsWith("[Maxim] // Monkey: seed=-42 count=30\n"
                                     "[Maxim] :AllowPackage: dev.troop.demo\n"));
  EXPECT_THAT(result.out, EndsWith("[Maxim] // Monkey finished\n"));
  EXPECT_EQ(Lines(result.out, R"(\[Maxim\] // Events injected: (\d+))"),
            Words{summary()["actions"].dump()});
  EXPECT_EQ(summary()["strategy"], "mix");
  EXPECT_EQ(ReadFile(run() / "crash-dump.log"), "");

  const Json statistics = Json::parse(ReadFile(run() / "max.activity.statistics.log"));
  const std::size_t total = statistics["TotalActivity"].size();
  const std::size_t tested = statistics["TestedActivity"].size();
  EXPECT_EQ(total, summary()["coverage"]["activities_total"]);
  EXPECT_GT(tested, 0);
  EXPECT_NEAR(statistics["Coverage"], 100.0 * tested / total, 0.001);
  EXPECT_EQ(Lines(result.out, R"(\[Maxim\] // \d+ - (dev\.troop\.demo\.\w+))").size(),
            total + tested);
}

TEST_F(MonkeyCommand, CountsOnEachDevice) {
  const CommandResult result = Monkey(OnSim() + Words{"-j3", "-vvv", "--", "40", "--hprof"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("this is ignored: --hprof"));
  EXPECT_EQ(summary()["strategy"], "monkey");
  EXPECT_EQ(Lines(result.out, R"(\[Maxim\] // Device: \S+ events=(\d+) crashes=0 anrs=0)"),
            Words(3, "40"));
  EXPECT_EQ(Lines(result.out, R"(\[Maxim\] // Events injected: (\d+))"), Words{"120"});
}

TEST_F(MonkeyCommand, GivesEachAppItsTurn) {
  Write("apps", "dev.troop.second\ndev.troop.demo\n");
  // Under any load, the pauses alone fill more than three turns.
  const CommandResult result = Monkey(OnSim({"--no-faults", "--more-apps=1"}) +
                                      Words{"--system", "/sdcard/apps", "--turn-minutes", "0.008",
                                            "--pct-touch", "100", "--throttle", "50", "45"});
  ASSERT_EQ(result.status, 0) << result.err;
  Words starts = Starts();
  starts.resize(3);
  EXPECT_EQ(starts, (Words{"dev.troop.second", "dev.troop.demo", "dev.troop.second"}));
}

TEST_F(MonkeyCommand, AbortsAtACrashAndNeverWithZero) {
  const CommandResult result = Monkey(OnSim({}) + kCrashingLaunch + Words{"100000"});
  const int events = summary()["actions"];
  EXPECT_EQ(result.status, events % 256 == 0 ? 254 : events % 256) << result.err;
  EXPECT_LT(events, 100000);
  EXPECT_THAT(result.out, HasSubstr("[Maxim] // : Monkey aborted due to error.\n"));
  EXPECT_THAT(result.out, EndsWith("// App appears 1 crash, 0 anr, monkey using seed 1!!!\n"));
  EXPECT_TRUE(RE2::PartialMatch(result.err, R"((?m)^\[Maxim\] \*\*\* ERROR // CRASH: )"
                                            R"(dev.troop.demo \(pid \d+\)\n)"
                                            R"(.* // Short Msg: java.lang.NumberFormatException\n)"
                                            R"(.* // Long Msg: java.lang.NumberFormatException: )"))
      << result.err;
  const std::string label =
      "troop/sdk_gphone64_x86_64/emu64xa:14/UE1A.230829.036/1:userdebug/dev-keys";
  const std::string build = ".*// Build (.*)";
  EXPECT_EQ(Lines(result.err, build),
            (Words{"Label: " + label, "Changelist: 1", "Time: 1693267200000"}));
  EXPECT_EQ(Lines(ReadFile(run() / "crash-dump.log"), build),
            (Words{"Label: " + label, "Time: 1693267200000"}));
  const Words images = Folders("Crash_");
  ASSERT_EQ(images.size(), 1);
  EXPECT_TRUE(RE2::FullMatch(images[0], R"(Crash_20\d{12})"));
}

TEST_F(MonkeyCommand, TellsOfAnAnrAndAbortsUnlessItIsIgnored) {
  LeadThrough({"Trips", "Offline maps", "Include photos", "Sync now"});
  const Words words =
      OnSim({"--anr-timeout", "300"}) + kArrowsAlone + Words{"--ignore-crashes", "--max-load", "0"};
  const CommandResult result = Monkey(words + Words{"8"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("[Maxim] // : Monkey aborted due to error.\n"));
  EXPECT_THAT(result.out, EndsWith("// App appears 0 crash, 1 anr, monkey using seed 1!!!\n"));
  const std::string line =
      R"(// NOT RESPONDING: dev.troop.demo \(pid \d+\) \(stat (Input disp).*\))";
  EXPECT_EQ(Lines(result.err, R"(\[Maxim\] \*\*\* ERROR )" + line).size(), 1) << result.err;
  EXPECT_EQ(Lines(ReadFile(run() / "crash-dump.log"), line + "\noomend").size(), 1);
  EXPECT_GT(file_size(run() / Folders("Anr_").at(0) / "000.png"), 0);

  const CommandResult ignored = Monkey(words + Words{"--ignore-timeouts", "8"});
  EXPECT_EQ(ignored.status, 0) << ignored.err;
  EXPECT_THAT(ignored.out, HasSubstr("// App appears 0 crash, 1 anr"));

  const std::jthread busy([](const std::stop_token& stop) {
    while (!stop.stop_requested()) std::this_thread::yield();
  });
  const CommandResult starved = Monkey(words + Words{"--max-load", "0.001", "8"});
  EXPECT_EQ(starved.status, 0) << starved.err;
  EXPECT_THAT(starved.out + starved.err, Not(HasSubstr("NOT RESPONDING")));
  EXPECT_EQ(summary()["findings"].at(0)["suspected"], true);
}

struct NativeCase {
  std::string name;
  Words flags;
  bool announced;
  bool aborts;
};

void PrintTo(const NativeCase& each, std::ostream* out) { *out << each.name; }

class MonkeyAtANativeCrash : public MonkeyCommand,
                             public ::testing::WithParamInterface<NativeCase> {};

TEST_P(MonkeyAtANativeCrash, DoesAsItsFlagsSay) {
  LeadThrough({"Eagle Ridge", "Route map", "3D terrain", "Contour lines", "Time markers",
               "Recentre", "Recentre"});
  const CommandResult result = Monkey(OnSim({}) + kArrowsAlone + GetParam().flags + Words{"12"});
  EXPECT_EQ(devices()[0]["faults"], (Json{{"terrain_segv", 1}}));
  EXPECT_THAT(result.err, HasSubstr("// Short Msg: Native crash"));
  EXPECT_EQ(Lines(result.out, R"(\[Maxim\] (\*\* New native crash detected\.))").size(),
            GetParam().announced ? 1 : 0);
  EXPECT_EQ(Lines(result.out, ".*(Monkey aborted due to error).*").size(),
            GetParam().aborts ? 1 : 0);
  EXPECT_EQ(result.status != 0, GetParam().aborts) << result.err;
}

const Words kMonitored = {"--ignore-crashes", "--monitor-native-crashes"};
const Words kMonitoredAndIgnored = kMonitored + Words{"--ignore-native-crashes"};

INSTANTIATE_TEST_SUITE_P(
    Flags, MonkeyAtANativeCrash,
    ::testing::Values(NativeCase{"None", {}, false, true},
                      NativeCase{"Ignored", {"--ignore-crashes"}, false, false},
                      NativeCase{"Monitored", kMonitored, true, true},
                      NativeCase{"MonitoredAndIgnored", kMonitoredAndIgnored, true, false},
                      NativeCase{"Killed",
                                 kMonitoredAndIgnored + Words{"--kill-process-after-error"}, true,
                                 true}));

TEST_F(MonkeyCommand, OpensALinkFirstAndKeepsToItsWaits) {
  Write("max.config",
        "max.startAfterNSecondsofsleep = 700\nmax.wakeupAfterNSecondsofsleep = 900\n");
  Write("max.schema", kCrashingLaunch.back());
  Write("max.xpath.actions", R"([{"prob": 1, "times": 1, "actions": [
      {"xpath": "//*[@text='Skip for now']", "action": "KEYEVENT", "keycode": 223}]}])");  // Sleep
  Monkey(OnSim({}) + kArrowsAlone + Words{"--firstSchema", "50"});
  ASSERT_EQ(devices()[0]["faults"], (Json{{"link_number", 1}}));

  const std::string trace =
      ReadFile(run() / summary()["findings"][0]["dir"].get<std::string>() / "trace.jsonl");
  const Words lines = Lines(trace, R"((.*"ms".*))");
  ASSERT_GE(lines.size(), 4) << trace;
  const auto entry = [&](int index) { return Json::parse(lines[index]); };
  const auto pause_after = [&](int index) {
    return entry(index + 1)["ms"].get<int>() - entry(index)["ms"].get<int>();
  };
  EXPECT_GE(pause_after(0), 700) << trace;
  EXPECT_EQ(entry(2)["reset"], "resume") << trace;
  EXPECT_GE(pause_after(2), 900) << trace;
  EXPECT_EQ(entry(3)["action"], "intent") << trace;
}

TEST_F(MonkeyCommand, RunsTroyByItsSelector) {
  fs::copy(SourcePath("examples/troy"), Scratch(""));
  const CommandResult result = Monkey(OnSim() + Words{"--uiautomatortroy", "5"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, EndsWith("[Maxim] // How many Events Dropped: keys=0, pointers=0, "
                                   "trackballs=0, flips=0, rotations=0\n"
                                   "[Maxim] // Monkey finished\n"));
  Words pressed;
  for (const Json& widget : Json(devices()[0]["widgets"])) {
    if (widget["activations"] > 0) pressed.push_back(widget["text"]);
  }
  EXPECT_THAT(pressed, IsSupersetOf({"Account", "Export my data", "Get help"}));
}

TEST_F(MonkeyCommand, ServesTheApiUntilItsClientLeaves) {
  const int port = android::FreePort();
  ChildProcess troop({.command = Command(OnSim() + Words{"--uiautomatorapi", "--socketport",
                                                         std::to_string(port)}),
                      .output = Write("output", "")});
  while (Lines(ReadFile(Scratch("output")), ".*(ready on).*").empty()) {
    ASSERT_FALSE(troop.ExitStatus()) << ReadFile(Scratch("output"));
    std::this_thread::sleep_for(20ms);
  }
  ApiClient client(port);
  client.ClickThrough({"Skip for now", "Eagle Ridge"});
  client.Await("Route map");
  EXPECT_EQ(client.Call({7}), "Back");
  client.Await("Popular");
  EXPECT_EQ(client.Call({4}), "socket is disconnect");
  while (!troop.ExitStatus()) std::this_thread::sleep_for(10ms);
  EXPECT_EQ(troop.ExitStatus(), 0);
  EXPECT_EQ(Simulated("gestures"), 2);
  EXPECT_THAT(ReadFile(Scratch("output")),
              AllOf(HasSubstr("// Events injected: 3\n"), EndsWith("// Monkey finished\n")));
}

TEST_F(MonkeyCommand, EndsATimedRunByTheClock) {
  const CommandResult result =
      Monkey(OnSim() + Words{"-v", "--running-minutes", "0.01", "1000000"});
  EXPECT_THAT(result.out, AllOf(HasSubstr("seed=1 count=0\n"), HasSubstr("// Monkey is over!\n")));
}

TEST_F(MonkeyCommand, GivesAScriptWhatItGrepsFor) {
  const fs::path script = Write("nightly.sh", R"sh(
    "$@" > monkey.log 2>&1 || exit
    tail -1 monkey.log | grep -q '// Monkey finished' || exit
    grep -c '// CRASH: dev.troop.demo' monkey.log
    tail -4 monkey.log | sed -n 's/.*App appears \([0-9]*\) crash.*/\1/p'
    grep -c '^crashend$' run/crash-dump.log
    grep -B1 '// CRASH: ' monkey.log | grep -c '// Device: emulator-'
  )sh");
  Write("max.schema", kCrashingLaunch.back());
  const Words words = {"-j2",
                       "--uiautomatormix",
                       "--ignore-crashes",
                       "--ignore-timeouts",
                       "--pct-schema",
                       "20",
                       "--pct-rotation",
                       "0",
                       "30"};
  const CommandResult result =
      RunCommand(Words{"env", "-C", Scratch(""), "sh", script} + Command(OnSim({}) + words));
  ASSERT_EQ(result.status, 0) << ReadFile(Scratch("monkey.log"));
  int crashes = 0;
  const Json findings = summary()["findings"];
  for (const Json& finding : findings) {
    if (finding["kind"] != "anr") crashes += finding["count"].get<int>();
  }
  EXPECT_GT(crashes, 0);
  EXPECT_EQ(Lines(result.out, "(.+)"), Words(4, std::to_string(crashes)));
  const Words images = Folders("Crash_") + Folders("Anr_");
  EXPECT_EQ(images.size(), findings.size());
  for (const std::string& folder : images) EXPECT_GT(file_size(run() / folder / "000.png"), 0);
}

TEST_F(MonkeyCommand, MovesEarlierResultsAside) {
  for (const char* folder : {"run", "run.1"}) {
    create_directory(Scratch(folder));
    Write(std::string(folder) + "/mine", folder);
  }
  ASSERT_EQ(Monkey(OnSim() + Words{"5"}).status, 0);
  EXPECT_EQ(ReadFile(Scratch("run.1/mine")), "run.1");
  EXPECT_EQ(ReadFile(Scratch("run.2/mine")), "run");
  EXPECT_EQ(summary()["actions"], 5);
  ExpectRefusal(Monkey({"--sim", "--output-directory", "..", "5"}), 255, "the current folder");
}

TEST_F(MonkeyCommand, LeavesItsOwnLogAndItsApkWhereTheyAre) {
  create_directory(run());
  const Words redirected = {"sh", "-c", R"("$@" > "$0")", run() / "monkey.log"};
  ASSERT_EQ(RunCommand(redirected + Command(OnSim() + Words{"5"})).status, 0);
  EXPECT_THAT(ReadFile(run() / "monkey.log"), EndsWith("Monkey finished\n"));
  EXPECT_FALSE(exists(Scratch("run.1")));
  ExpectRefusal(Monkey(OnSim() + Words{"--apk", Write("run/app.apk", "zip"), "5"}), 255, "the APK");
}

TEST_F(MonkeyCommand, HoldsItsFolderUntilCtrlCWhichIsNoSuccess) {
  const Words words = OnSim() + Words{"--throttle", "20", "--running-minutes", "60"};
  ChildProcess troop({.command = Command(words), .environment = {{"TMPDIR", Scratch("")}}});
  while (!exists(run() / "max.activity.statistics.log")) {
    ASSERT_FALSE(troop.ExitStatus());
    std::this_thread::sleep_for(20ms);
  }
  ExpectRefusal(Monkey(words), 255, "another run is writing");
  kill(troop.pid(), SIGINT);
  while (!troop.ExitStatus()) std::this_thread::sleep_for(10ms);
  EXPECT_EQ(troop.ExitStatus(), 130);
}

TEST_F(MonkeyCommand, KeepsToTheDeviceOfAndroidSerial) {
  const android::Simulation emulators(
      {.program = BuiltProgram("troop-sim"), .count = 2, .arguments = {"--no-faults"}});
  const auto run_on = [&](const std::string& serial) {
    return RunCommand(
        Command({"-p", "dev.troop.demo", "5"}),
        {{"ANDROID_SERIAL", serial},
         {"ANDROID_ADB_SERVER_PORT", std::to_string(emulators.host().adb_port)},
         {"XDG_RUNTIME_DIR", emulators.host().discovery.parent_path().parent_path()}});
  };
  ExpectRefusal(run_on("absent"), 253, "adb lists no device absent");
  const Words serials = Lines(run_on("").out, R"(.* Device: (\S+) events=5 .*)");
  ASSERT_EQ(serials.size(), 2);
  EXPECT_TRUE(exists(Scratch("troop-runs/monkey/summary.json")));
  EXPECT_THAT(run_on(serials[1]).out, HasSubstr("// Events injected: 5\n"));
  EXPECT_TRUE(exists(Scratch("troop-runs/monkey-" + serials[1])));
}

TEST_F(MonkeyCommand, SaysWhenThereIsNothingToLaunch) {
  for (const Words& words : {Words{"5"}, OnSim() + Words{"-p", "not.there", "5"}}) {
    const CommandResult result = Monkey(words);
    EXPECT_EQ(result.status, 252) << result.err;
    EXPECT_EQ(result.out, "[Maxim] // : No activities found to run, monkey aborted.\n");
  }
  EXPECT_FALSE(exists(run()));
}

TEST_F(MonkeyCommand, IsNoSuccessIfNoInputArrives) {
  const CommandResult result =
      Monkey(OnSim({"--no-faults", "--drop-input", "1"}) + Words{"--pct-majornav", "100", "100"});
  EXPECT_EQ(result.status, 253) << result.err;
  EXPECT_THAT(result.out, Not(HasSubstr("Monkey finished")));
}

TEST_F(MonkeyCommand, RefusesBadInputBeforeItStartsAnything) {
  struct Case {
    Words words;
    int status;
    std::string cause;
  };
  Write("list", "a.b.C\n");
  create_directory(Scratch("broken"));
  Write("broken/max.widget.black", "[{");
  const std::vector<Case> cases = {
      {{}, 255, "give a COUNT"},
      {{"many"}, 255, "COUNT: \"many\" is not"},
      {{"--throttle=5", "5"}, 255, "with no ="},
      {{"--nonsense", "5"}, 255, "unknown option --nonsense"},
      {{"-vs1", "5"}, 255, "cannot be joined"},
      {{"-s"}, 255, "-s: needs SEED"},
      {{"5", "--clear-data"}, 255, "must come before COUNT"},
      {{"--turn-minutes", "1", "5"}, 255, "needs --system"},
      {{"--hprof", "5"}, 255, "--hprof: not supported"},
      {{"-f", "script", "5"}, 255, "-f: not supported"},
      {{"--uiautomatorapi", "--ip", "anywhere"}, 255, "only on 127.0.0.1"},
      {{"--uiautomatormix", "--uiautomatordfs", "5"}, 255, "give only one"},
      {{"-c", "android.intent.category.HOME", "5"}, 255, "LAUNCHER"},
      {{"-pa.b", "--pkg-blacklist-file", "list", "5"}, 255, "cannot go with -p"},
      {{"--act-whitelist-file", "list", "--act-blacklist-file", "list", "5"}, 255, "cannot go"},
      {{"--act-whitelist-file", "/sdcard/missing", "5"}, 255, "missing"},
      {{"--config", "broken", "5"}, 1, "max.widget.black:1"},
      {{"--pct-touch", "60", "--pct-motion", "60", "5"}, 251, "add up to 120"},
      {{"--uiautomatorapi", "--socketport", "70000"}, 251, "--socketport"},
  };
  for (const auto& [words, status, cause] : cases) {
    ExpectRefusal(Monkey(Words{"--sim"} + words), status, cause);
  }
  EXPECT_FALSE(exists(Scratch("troop-runs")));
}

TEST_F(MonkeyCommand, DocumentsEachFlagOfItsHelp) {
  const CommandResult help = Monkey({"-h"});
  EXPECT_EQ(help.status, 0);
  const Words flags = Lines(help.out, R"(  (-[-\w]+).*)");
  EXPECT_GT(flags.size(), 30);
  const std::string manual = ReadFile(SourcePath("docs/from-maxim.md"));
  for (const std::string& flag : flags) EXPECT_NE(manual.find('`' + flag), manual.npos) << flag;
}

TEST_F(MonkeyCommand, LeavesACrashDumpAfterTroopRunToo) {
  ASSERT_EQ(Run(Sim({"--no-latency"}) + kCrashingLaunch + Words{"--duration=1s"}).status, 1);
  EXPECT_EQ(Lines(ReadFile(run() / "crash-dump.log"), "(crashend)").size(),
            summary()["findings"][0]["count"]);
}

}  // namespace
}  // namespace troop::testing
