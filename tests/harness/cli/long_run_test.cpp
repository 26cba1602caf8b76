#include <csignal>
#include <set>
#include <sstream>
#include <thread>

#include <gmock/gmock.h>

#include "emulator/child_process.h"
#include "tests/harness/cli/simulated_test.h"

namespace troop::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Environment = std::map<std::string, std::string>;

class LongRun : public SimulatedTest {
 protected:
  Words Quick() const {
    return Sim({"--no-latency", "--no-faults"}) + Words{"--rate=0", "--no-video", "--only=tap"};
  }
  Words Crashing() const {
    return Sim({"--no-latency"}) + Words{"-j2", "--rate=0", "--only=tap,text,back"};
  }
  Words Sweeping() const {
    return Sim({"--no-latency", "--no-faults"}) +
           Words{"--strategy=intents", "--burst=0", "--crash-wait=50ms", "--no-video", "-j2"};
  }

  CommandResult RunIn(const Environment& environment, const Words& flags) const {
    return RunCommand(Words{BuiltProgram("troop"), "run", "-o", run()} + flags, environment);
  }

  // Kills a run with these flags once its summary has a finding on disk.
  void KillAtAFinding(const Words& flags) const {
    const ChildProcess troop({.command = Words{BuiltProgram("troop"), "run", "-o", run()} + flags,
                              .environment = {{"TMPDIR", Scratch("")}}});
    while (!exists(run() / "summary.json") || summary()["findings"][0]["dir"].is_null()) {
      ASSERT_FALSE(troop.ExitStatus());
      std::this_thread::sleep_for(50ms);
    }
    ExpectRefusal(Run(flags + Words{"--resume"}), 2, "another run is writing");
    kill(troop.pid(), SIGKILL);
  }

  static Json Read(const fs::path& file) { return Json::parse(ReadFile(file)); }

  static std::multiset<int> AttemptsIn(const fs::path& folder) {
    std::istringstream text(ReadFile(folder / "attempts.jsonl"));
    std::multiset<int> numbers;
    for (std::string line; std::getline(text, line);)
      numbers.insert(Json::parse(line).value("attempt", 0));
    return numbers;
  }

  // The header, as 0, and each attempt once.
  static std::multiset<int> UpTo(int last) {
    std::multiset<int> numbers;
    for (int number = 0; number <= last; ++number) numbers.insert(number);
    return numbers;
  }
};

TEST_F(LongRun, GoesOnAfterAKillWithAllThatItHadFound) {
  ASSERT_NO_FATAL_FAILURE(KillAtAFinding(Crashing() + Words{"--duration=1h"}));
  const Json before = summary();
  create_directory(run() / "findings/.java-half-written");
  const int actions = before["actions"].get<int>() + 50;

  const CommandResult result =
      Run(Crashing() + Words{"--resume", "--actions", std::to_string(actions)});
  EXPECT_EQ(result.status, 1) << result.err;
  const Json after = summary();
  EXPECT_EQ(after["actions"], actions);
  EXPECT_EQ(after["resumes"], 1);
  EXPECT_EQ(after["devices"].size(), 2);
  EXPECT_GT(after["seconds"], before["seconds"]);
  EXPECT_GE(after["coverage"]["states"], before["coverage"]["states"]);
  EXPECT_EQ(after["findings"][0]["dir"], before["findings"][0]["dir"]);
  EXPECT_GE(after["findings"][0]["count"], before["findings"][0]["count"]);
  ExpectWholeFolder(after["findings"][0]);
  EXPECT_FALSE(exists(run() / "findings/.java-half-written"));
}

TEST_F(LongRun, MakesTheVideoThatAKillCutShort) {
  const auto awaits_video = [&] {
    std::error_code none_yet;
    return std::ranges::any_of(
        fs::directory_iterator(run() / "findings", none_yet), [](const fs::path& folder) {
          return !folder.filename().string().starts_with('.') && exists(folder / "backtrack.reel");
        });
  };
  {
    const ChildProcess troop(
        {.command = Words{BuiltProgram("troop"), "run", "-o", run(), "--duration=1h"} + Crashing(),
         .environment = {{"TMPDIR", Scratch("")}}});
    while (!awaits_video()) {
      ASSERT_FALSE(troop.ExitStatus());
      std::this_thread::sleep_for(1ms);
    }
    kill(troop.pid(), SIGKILL);
  }
  EXPECT_EQ(Troop({"report", run(), "-o", Scratch("copy")}).status, 1);
  ExpectWholeFolder(Scratch("copy"), Read(Scratch("copy/summary.json"))["findings"][0]);

  EXPECT_EQ(Run(Crashing() + Words{"--resume", "--actions=1"}).status, 1);
  ExpectWholeFolder(summary()["findings"][0]);
  EXPECT_FALSE(awaits_video());
}

TEST_F(LongRun, ResumesOnlyTheSameRunAndOnlyWhatIsLeft) {
  const Words flags = Quick() + Words{"--actions=20", "--resume"};
  ASSERT_EQ(Run(flags).status, 0);
  const std::string whole = ReadFile(run() / "summary.json");
  const CommandResult again = Run(flags);
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err, HasSubstr("has done all that was asked"));
  EXPECT_THAT(again.out, HasSubstr("20 actions"));

  ExpectRefusal(Run(Quick()), 2, "go on with --resume");
  ExpectRefusal(Run({"--sim", "--resume", "--strategy=dfs"}), 2, "had --strategy mix");
  ExpectRefusal(Run({"--web=http://127.0.0.1:1", "--resume"}), 2, "that run had --sim");
  ExpectRefusal(Run({"--sim", "--resume", "--seed=2"}), 2, "had --seed 1");
  ExpectRefusal(Run({"--sim", "--resume", "-p", "a.b"}), 2, "tested dev.troop.demo, not a.b");
  ExpectRefusal(Troop({"run", "--sim", "--resume"}), 2, "needs -o");
  ExpectRefusal(Troop({"run", "--sim", "--resume", "-o", Scratch("")}), 2, "is not empty");
  EXPECT_EQ(ReadFile(run() / "summary.json"), whole);

  Write("run/summary.json", whole.substr(0, 50));
  ExpectRefusal(Run(flags), 2, "summary.json cannot be read");
  EXPECT_EQ(ReadFile(run() / "summary.json"), whole.substr(0, 50));
}

TEST_F(LongRun, AResumedSweepMakesEachAttemptOnce) {
  ASSERT_EQ(Run(Sweeping() + Words{"--actions=40"}).status, 3);
  std::ofstream(run() / "attempts.jsonl", std::ios::app) << R"({"attempt":77,"sta)";
  ExpectRefusal(Run(Sweeping() + Words{"--resume", "--seed=2"}), 2, "--seed");
  const CommandResult result = Run(Sweeping() + Words{"--resume"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(AttemptsIn(run()), UpTo(summary()["sweep"]["attempts"]));
  EXPECT_EQ(summary()["sweep"]["unsent"], 0);
}

TEST_F(LongRun, AKilledSweepWithNoBudgetLeftStaysIncomplete) {
  const Words flags = Sweeping() + Words{"--actions=10", "--resume"};
  ASSERT_EQ(Run(flags).status, 3);
  Json killed = summary();
  killed.update({{"status", "running"}, {"problems", Json::array()}});
  Write("run/summary.json", killed.dump());
  EXPECT_EQ(Run(flags).status, 3);
  EXPECT_THAT(summary()["problems"][0].get<std::string>(), HasSubstr("attempts unsent"));
}

TEST_F(LongRun, ShardsSplitASweepAndTheReportNamesThoseThatAreMissing) {
  ASSERT_EQ(Run(Sweeping() + Words{"--shard=0/3"}).status, 0);
  ASSERT_EQ(RunIn({{"JOB_COMPLETION_INDEX", "2"}}, Sweeping() + Words{"--shards=3"}).status, 0);
  const CommandResult partial = Troop({"report", run(), "--json"});
  EXPECT_EQ(partial.status, 3);
  EXPECT_THAT(Json::parse(partial.out)["problems"], ElementsAre("1 of 3 shards missing: 1"));

  const Words report = {"report", run(), "-o", Scratch("part")};
  ASSERT_EQ(Troop(report).status, 3);
  ExpectRefusal(Troop(report), 2, "choose another -o\n");
  ExpectRefusal(Troop(Words{"run", "--resume", "-o", Scratch("part")} + Sweeping()), 2,
                "holds a report");
  EXPECT_THAT(Read(Scratch("part/summary.json"))["problems"], ElementsAre(HasSubstr("missing")));

  const Environment slurm = {{"SLURM_ARRAY_TASK_ID", "20"},
                             {"SLURM_ARRAY_TASK_MIN", "10"},
                             {"SLURM_ARRAY_TASK_MAX", "30"},
                             {"SLURM_ARRAY_TASK_STEP", "10"},
                             {"SLURM_ARRAY_TASK_COUNT", "3"}};
  ASSERT_EQ(RunIn(slurm, Sweeping()).status, 0);
  const CommandResult whole =
      Troop({"report", run(), run() / "shard-1-of-3", "-o", Scratch("all")});
  ASSERT_EQ(whole.status, 0) << whole.err;
  const Json merged = Read(Scratch("all/summary.json"));
  EXPECT_EQ(merged["devices"].size(), 6);
  EXPECT_EQ(AttemptsIn(Scratch("all")), UpTo(merged["sweep"]["attempts"]));
}

TEST_F(LongRun, ShardsWithOneSeedChooseDifferently) {
  for (const char* shard : {"--shard=0/2", "--shard=1/2"}) {
    ASSERT_EQ(Run(Sim({"--no-latency", "--no-faults"}) +
                  Words{shard, "--rate=0", "--no-video", "--events=none", "--actions=60"})
                  .status,
              0);
  }
  EXPECT_NE(Read(run() / "shard-0-of-2/summary.json")["actions_by_kind"],
            Read(run() / "shard-1-of-2/summary.json")["actions_by_kind"]);
}

TEST_F(LongRun, AReportAddsUpFindingsAndNamesAKilledRun) {
  ASSERT_NO_FATAL_FAILURE(KillAtAFinding(Crashing() + Words{"--duration=1h"}));
  fs::copy(run(), Scratch("twin"), fs::copy_options::recursive);
  const Json alone = Json::parse(Troop({"report", run(), "--json"}).out);

  const CommandResult result = Troop({"report", run(), Scratch("twin"), "-o", Scratch("all")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("twin: the run was killed"));
  const Json merged = Read(Scratch("all/summary.json"));
  EXPECT_EQ(merged["findings"].size(), alone["findings"].size());
  EXPECT_EQ(merged["findings"][0]["count"], 2 * alone["findings"][0]["count"].get<int>());
  EXPECT_EQ(merged["actions"], 2 * alone["actions"].get<int>());
  EXPECT_EQ(merged["coverage"], alone["coverage"]);
  ExpectWholeFolder(Scratch("all"), merged["findings"][0]);

  create_directory(run() / "findings/notes");
  Write("run/" + summary()["findings"][0]["dir"].get<std::string>() + "/finding.json", "{");
  const CommandResult damaged = Troop({"report", run(), "--json"});
  EXPECT_EQ(Json::parse(damaged.out)["findings"].size(), alone["findings"].size());
  EXPECT_THAT(damaged.err, HasSubstr("finding.json cannot be read"));
}

TEST_F(LongRun, RefusesBadShardsAndFolders) {
  ExpectRefusal(Run({"--sim", "--shard=4/4"}), 2, "they count from 0 to 3");
  ExpectRefusal(Run({"--sim", "--shard=4"}), 2, "takes I/N");
  ExpectRefusal(Run({"--sim", "--shards=4"}), 2, "needs SLURM_ARRAY_TASK_ID");
  ExpectRefusal(RunIn({{"SLURM_ARRAY_TASK_ID", "7"},
                       {"SLURM_ARRAY_TASK_MIN", "1"},
                       {"SLURM_ARRAY_TASK_MAX", "7"},
                       {"SLURM_ARRAY_TASK_COUNT", "2"}},
                      {"--sim"}),
                2, "has gaps");
  ExpectRefusal(Run({"--sim", "--disk-budget=lots"}), 2, "--disk-budget");
  ExpectRefusal(Run({"--sim", "--disk-budget=0.9M"}), 2, "1M or more");
  ExpectRefusal(Troop({"report", Scratch("")}), 2, "holds no run");
  ExpectRefusal(Troop({"report", Scratch("none")}), 2, "is not a folder");
}

TEST_F(LongRun, KeepsEveryExampleButNotItsPicturesPastTheDiskBudget) {
  const CommandResult result =
      Run(Sim({"--no-latency"}) + Words{"--strategy=intents", "--burst=0", "--crash-wait=50ms",
                                        "--disk-budget=0.001G", "--actions=25"});
  ASSERT_EQ(result.status, 1) << result.err;
  const Json findings = summary()["findings"];
  std::ofstream(run() / findings[0]["dir"].get<std::string>() / "ballast")
      << std::string(1 << 20, 'x');
  Run(Sim({"--no-latency"}) + Words{"--strategy=intents", "--burst=0", "--crash-wait=50ms",
                                    "--disk-budget=1M", "--actions=120", "--resume"});
  const Json last = summary()["findings"].back();
  ASSERT_GT(summary()["findings"].size(), findings.size());
  ExpectWholeFolder(summary()["findings"][0]);
  EXPECT_TRUE(exists(run() / last["dir"].get<std::string>() / "backtrack.mp4"));
  EXPECT_FALSE(exists(run() / last["dir"].get<std::string>() / "frames"));
}

// In a mount namespace, on a small disk that another program fills once there is a finding.
TEST_F(LongRun, StopsCleanlyOnAFullDisk) {
  if (RunCommand({"unshare", "-rm", "true"}).status != 0 && !InCi())
    GTEST_SKIP() << "no namespaces";
  const char* script = R"(
    disk=$1 copy=$2; shift 2
    mount -t tmpfs -o size=96m none "$disk" || exit 9
    "$@" -o "$disk/run" & troop=$!
    until grep -qs '"dir": "' "$disk/run/summary.json"; do kill -0 $troop || exit 9; sleep 0.1; done
    cat /dev/zero > "$disk/filler" 2> /dev/null
    wait $troop; status=$?
    cp -r "$disk/run" "$copy"; exit $status)";
  create_directory(Scratch("disk"));
  const CommandResult result =
      RunCommand(Words{"unshare", "-rm", "sh", "-c", script, "sh", Scratch("disk"), run(),
                       BuiltProgram("troop"), "run", "--duration=1h"} +
                 Crashing());
  ASSERT_EQ(result.status, 1) << result.err;
  EXPECT_EQ(summary()["status"], "findings");
  EXPECT_THAT(summary()["problems"], ElementsAre("the disk is full"));
  ExpectWholeFolder(summary()["findings"][0]);
}

}  // namespace
}  // namespace troop::testing
