#include "emulator/android/logcat/fault_watch.h"

#include <algorithm>
#include <cstdint>
#include <random>
#include <sstream>
#include <variant>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emulator/android/logcat/crash_scanner.h"
#include "emulator/text.h"
#include "tests/emulator/android/logcat/log_samples.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using Value = std::variant<int, std::string>;

const std::string kApp = "com.example.shopping";
const std::string kFriend = "org.example.wallet";  // tested too
constexpr int kSystemPid = 5;
constexpr int kDateSeconds = 1'798'884'000;  // 2 January 2027, 10:00 UTC

template <typename Number>
std::string Bytes(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// A device's log, with the device's clock and ours. Both stand still unless a test moves them.
class Watch : public ::testing::Test {
 protected:
  Watch() { watch_.Feed(fmt::format("{}.001000000\n", kDateSeconds), now_); }

  std::string Record(int buffer, int pid, const std::string& payload) const {
    const int milliseconds = static_cast<int>(device_time_.count());
    const std::string header = Bytes(pid) + Bytes(pid) + Bytes(kDateSeconds + milliseconds / 1000) +
                               Bytes(milliseconds % 1000 * 1'000'000) + Bytes(buffer) + Bytes(0);
    return Bytes<std::uint16_t>(payload.size()) + Bytes<std::uint16_t>(header_size_) +
           header.substr(0, header_size_ - 4) + payload;
  }

  std::string Error(int pid, std::string_view tag, std::string_view message) const {
    return Record(4, pid, fmt::format("\6{}{}{}{}", tag, '\0', message, '\0'));
  }

  std::string LineByLine(int pid, std::string_view tag, std::string_view text) const {
    std::string records;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) records += Error(pid, tag, line);
    return records;
  }

  std::string Event(int tag, const std::vector<Value>& values) const {
    std::string payload = Bytes(tag) + '\3' + static_cast<char>(values.size());
    for (const Value& value : values) {
      const auto* text = std::get_if<std::string>(&value);
      payload +=
          text ? '\2' + Bytes<int>(text->size()) + *text : '\0' + Bytes(std::get<int>(value));
    }
    return Record(2, kSystemPid, payload);
  }

  std::string Start(int pid, const std::string& name = kApp, int uid = 10'123,
                    const std::string& component = "x") const {
    return Event(30014, {0, pid, uid, name, "activity", component});
  }
  std::string Died(int pid, const std::string& name = kApp, int oom_adj = 0) const {
    return Event(30011, {0, pid, name, oom_adj, 2});
  }
  std::string AmKill(int pid) const { return Event(30023, {0, pid, kApp, 0, "installPackageLI"}); }
  std::string AmAnr(int pid) const { return Event(30008, {0, pid, kApp, 1, "Input timed out"}); }
  std::string AmCrash(int pid, const std::string& type = "java.lang.IllegalStateException") const {
    return Event(30039, {pid, 0, kApp, 1, type, "Aborted", "Cart.kt", 42, 0});
  }
  std::string AmNativeCrash() const { return AmCrash(kSystemPid, "Native crash"); }
  std::string AmLowMemory() const { return Record(2, kSystemPid, Bytes(30017) + '\0' + Bytes(21)); }
  std::string Sends(int pid, int victim, int signal) const {
    return Error(pid, "Process", fmt::format("Sending signal. PID: {} SIG: {}", victim, signal));
  }
  std::string Fatal(int pid, const std::string& name = kApp) const {
    const std::string process = name.empty() ? "" : fmt::format("Process: {}, ", name);
    return Error(
        pid, "AndroidRuntime",
        fmt::format("FATAL EXCEPTION: main\n{}PID: {}\n{}", process, pid, samples::kTrace));
  }
  std::string AnrIn(int pid) const {
    return Error(kSystemPid, "ActivityManager",
                 fmt::format("ANR in {}\nPID: {}\nReason: Input timed out\nLoad: 1", kApp, pid));
  }
  std::string Signal() const { return Error(100, "libc", samples::kSignal); }
  std::string Tombstone() const { return LineByLine(9, "DEBUG", samples::kTombstone); }

  void Feed(const std::string& bytes) { ASSERT_EQ(watch_.Feed(bytes, now_), bytes.size()); }

  std::vector<Fault> After(std::chrono::milliseconds wait) {
    device_time_ += wait;
    return watch_.Take(now_ += wait);
  }

  // Feeds the bytes, waits for anything that could come of them, and gives "kind pid" of each,
  // with "?" if it is in doubt.
  std::string Outcome(const std::string& bytes) {
    Feed(bytes);
    std::vector<std::string> faults;
    for (const Fault& fault : After(10s)) {
      faults.push_back(
          fmt::format("{} {}{}", Name(fault.kind), fault.pid, fault.doubt.empty() ? "" : "?"));
    }
    EXPECT_FALSE(watch_.Due());
    return fmt::to_string(fmt::join(faults, ", "));
  }

  FaultWatch watch_{{kApp, kFriend}};
  FaultWatch::Time now_ = FaultWatch::Time() + 1h;
  std::chrono::milliseconds device_time_ = 5ms;
  int header_size_ = 28;
};

TEST_F(Watch, TellsAJavaCrashSoonAfterItsLastLine) {
  Feed(Fatal(100));
  EXPECT_EQ(watch_.Due(), now_ + 100ms);
  EXPECT_TRUE(After(60ms).empty());
  Feed(Error(100, "AndroidRuntime", "Caused by: a.Root: \xff"));
  EXPECT_TRUE(After(60ms).empty());
  const Fault fault = After(40ms).at(0);
  EXPECT_EQ(fault.process, kApp);
  EXPECT_EQ(fault.causes.back().message, "\uFFFD");
  EXPECT_EQ(fault.TopAppFrame()->function, "com.example.shopping.Cart.pay");
  EXPECT_EQ(Outcome(AmCrash(100) + Died(100)), "");
}

TEST_F(Watch, TellsACrashAtOnceAtItsEvent) {
  Feed(Fatal(200) + AmCrash(200) + Signal() + Tombstone() + AmNativeCrash());
  EXPECT_EQ(After(0ms).size(), 2);
}

TEST_F(Watch, GivesOneRichFaultWhateverTheOrderOfItsParts) {
  std::vector parts = {Signal(), Tombstone(), AmNativeCrash(), Died(100)};
  std::ranges::sort(parts);
  do {
    FaultWatch watch({kApp});
    for (const std::string& part : parts) watch.Feed(part + Error(7, "Noise", "noise"), now_);
    const std::vector<Fault> faults = watch.Take(now_ + 1s);
    ASSERT_EQ(faults.size(), 1);
    EXPECT_EQ(faults[0].causes[0].type, "SIGSEGV");
    EXPECT_EQ(faults[0].TopAppFrame()->file, "libshop.so");
  } while (std::ranges::next_permutation(parts).found);
}

TEST_F(Watch, CountsANativeCrashOnceThoughItsEventHasTheSystemsPid) {
  EXPECT_EQ(Outcome(Start(100) + Signal() + Tombstone()), "native 100");
  EXPECT_EQ(Outcome(AmNativeCrash() + Died(100)), "");
  EXPECT_EQ(Outcome(Start(200) + AmNativeCrash() + Died(200)), "native 200");
  const std::string unnamed = "pid: 300, tid: 300, name: main  >>> <pre-initialized> <<<";
  EXPECT_EQ(Outcome(Start(300) + Error(9, "DEBUG", unnamed) + AmNativeCrash() + Died(300)),
            "native 300");
  EXPECT_EQ(Outcome(Event(30039, {kSystemPid, 0, "other.app", 1, "Native crash", "Trap", "", 0})),
            "");
}

TEST_F(Watch, TakesNoDumpOfALiveProcessForACrash) {
  const auto dump = [&] { return LineByLine(8, "DEBUG", samples::kDump); };
  EXPECT_EQ(Outcome(Start(100) + dump()), "");
  EXPECT_EQ(Outcome(Signal() + Tombstone()), "native 100");
  EXPECT_EQ(Outcome(Start(100) + dump() + Died(100)), "death 100");
}

TEST_F(Watch, WaitsForTheEventOfACrashWhoseTraceWasLeftOut) {
  Feed(Error(100, "AndroidRuntime", "FATAL EXCEPTION: io\nProcess: " + kApp + ", PID: 100\n"));
  EXPECT_TRUE(After(3s).empty());
  Feed(AmCrash(100, "java.net.UnknownHostException"));
  EXPECT_EQ(After(0ms).at(0).causes[0].type, "java.net.UnknownHostException");
}

TEST_F(Watch, WaitsForATombstoneUntilItEnds) {
  Feed(Signal());
  EXPECT_TRUE(After(2s).empty());
  Feed(Tombstone() + Error(3, "tombstoned", "Tombstone written to: tombstone_00"));
  EXPECT_EQ(After(0ms).at(0).causes[0].stack.size(), 3);
}

TEST_F(Watch, GivesUpOnATombstoneAndRestoresTheCutName) {
  Feed(Signal());
  EXPECT_EQ(watch_.Due(), now_ + 5s);
  EXPECT_EQ(After(5s).at(0).process, kApp);
}

TEST_F(Watch, TellsAnAnrPromptlyAndOnce) {
  Feed(AmAnr(100));
  EXPECT_EQ(After(300ms).at(0).causes[0].message, "Input timed out");
  EXPECT_TRUE(After(20s).empty());
  EXPECT_EQ(Outcome(AnrIn(100)), "");
  Feed(AmAnr(100) + AnrIn(100));
  EXPECT_NE(After(100ms).at(0).report.find("Load: 1"), std::string::npos);
}

TEST_F(Watch, CountsOnlyThePackagesOwnProcesses) {
  EXPECT_EQ(Outcome(Fatal(1, kApp + "list") + Died(2, "com.example") + Fatal(3, "")), "");
  EXPECT_EQ(Outcome(Fatal(4, kApp + ":sync")), "java 4");
  EXPECT_EQ(Outcome(Start(6) + Fatal(6, "")), "java 6");
  EXPECT_EQ(Outcome(Fatal(7, "") + AmCrash(7)), "java 7");
  EXPECT_EQ(Outcome(Start(8) + Start(8, "other.app") + Fatal(8, "")), "");
  EXPECT_EQ(Outcome(Error(9, "libc", "Fatal signal 6 (SIGABRT) in tid 9 (a.shopping:sync)")), "");
  EXPECT_EQ(Outcome(Error(10, "libc", "Fatal signal 6 (SIGABRT) in tid 10 (e.shopping:sync)")),
            "native 10");
  EXPECT_EQ(Outcome(Signal() + Error(9, "DEBUG", "pid: 100, tid: 1 >>> org.example.shopping <<<")),
            "");
}

TEST_F(Watch, TellsADeathInFrontWithTheTraceThatItsHandlerLogged) {
  Feed(LineByLine(100, "System.err", "a.Handled\n\tat a.A.b(A.java:1)") +
       LineByLine(100, "System.err", samples::kTrace) + Error(100, "Process", "Sending signal.") +
       Error(7, "System.err", "b.Other\n\tat b.B.c(B.java:1)") + Died(100));
  const Fault fault = After(200ms).at(0);
  EXPECT_EQ(fault.kind, FaultKind::kDeath);
  EXPECT_EQ(fault.causes.front().type, "java.lang.RuntimeException");
  EXPECT_EQ(fault.TopAppFrame()->function, "com.example.shopping.Cart.pay");
}

TEST_F(Watch, BlamesNoOldTraceForADeath) {
  EXPECT_EQ(Outcome(Error(100, "Shop", samples::kTrace)), "");
  Feed(Died(100));
  EXPECT_EQ(After(200ms).at(0).causes.at(0).type, "");
}

TEST_F(Watch, ExcusesDeathsThatAreTheSystemsDoing) {
  EXPECT_EQ(Outcome(AmKill(1) + Died(1) + Died(2) + AmKill(2)), "");
  EXPECT_EQ(Outcome(Died(3) + Error(8, "lowmemorykiller", "Kill '" + kApp + "' (3), uid 1")), "");
  EXPECT_EQ(Outcome(Died(4, kApp, 900)), "");
  EXPECT_EQ(Outcome(Start(6, kApp + ":parser", 99'001) + Died(6, kApp + ":parser")), "");
  EXPECT_EQ(Outcome(Died(7, kApp + ":sandboxed_process0")), "");
  EXPECT_EQ(Outcome(Start(1) + Died(1)), "death 1");
}

TEST_F(Watch, FollowsTheForegroundWhereADeathDoesNotTellIt) {
  header_size_ = 24;
  EXPECT_EQ(Outcome(Event(30043, {0, "launcher/.Home"}) + Event(30011, {0, 1, kApp})), "");
  EXPECT_EQ(Outcome(Event(30043, {0, kApp + "/.Main"}) + Event(30011, {0, 2, kApp})), "death 2");
}

TEST_F(Watch, FollowsTheForegroundOnApi21) {
  const auto resume = [&](int tag, const std::string& name) { return Event(tag, {0, 7, 3, name}); };
  EXPECT_EQ(Outcome(resume(30007, "launcher/.Home") + Event(30011, {0, 1, kApp})), "");
  Feed(resume(30006, kApp + "/.Cart") + Event(30011, {0, 2, kApp}));
  EXPECT_EQ(After(1s).at(0).activity, kApp + '/' + kApp + ".Cart");
  // Where there is a better event, these no longer count.
  Feed(Event(30043, {0, "launcher/.Home"}) + resume(30006, kApp + "/.Cart"));
  EXPECT_EQ(Outcome(Event(30011, {0, 3, kApp})), "");
}

TEST_F(Watch, ExcusesKillsThatGiveOnlyAPid) {
  Feed(Start(1) + Start(2) + Start(3) + Start(4));
  const std::string watchdog = "lmkd watchdog killed process 1, oom_score_adj 0";
  EXPECT_EQ(Outcome(Died(1) + Error(8, "lowmemorykiller", watchdog)), "");
  EXPECT_EQ(Outcome(Sends(kSystemPid, 2, 9) + Died(2)), "");
  EXPECT_EQ(Outcome(Sends(kSystemPid, 3, 3) + Died(3)), "death 3");  // it asks for stacks
  EXPECT_EQ(Outcome(Sends(9, 4, 9) + Died(4)), "death 4");
}

TEST_F(Watch, DoubtsAWordlessDeathWhenMemoryHasRunOut) {
  Feed(Start(1) + Start(2) + Start(3) + Start(4));
  EXPECT_EQ(Outcome(Died(1) + AmLowMemory()), "death 1?");
  EXPECT_THAT(watch_.RecentText(), testing::EndsWith("am_low_memory: 21\n"));
  EXPECT_EQ(Outcome(AmLowMemory() + Sends(2, 2, 9) + Died(2) +
                    Error(3, "art", "System.exit called, status: 0") + Died(3) +
                    Error(4, "Shop", samples::kTrace) + Died(4) + Fatal(6) + Died(7)),
            "death 2, death 3, death 4, java 6, death 7?");
  After(1s);
  EXPECT_EQ(Outcome(Died(8)), "death 8");
}

TEST_F(Watch, DoesNotDoubtAnExitThatTheZygoteSaw) {
  Feed(Start(1) + Start(2));
  EXPECT_EQ(Outcome(Error(9, "Zygote", "Process 1 exited cleanly (3)") + Died(1) + AmLowMemory() +
                    Error(9, "Zygote", "Process 2 exited due to signal 9 (Killed)") + Died(2)),
            "death 1, death 2?");
}

TEST_F(Watch, AnExpectedKillExcusesOnlyTheDeathsOfThoseAlive) {
  Feed(Start(1) + Start(2));
  watch_.ExpectKill(kApp);
  EXPECT_EQ(Outcome(Died(1) + Died(3) + Fatal(2) + Died(2) + Start(4) + Died(4)),
            "java 2, death 4");
}

TEST_F(Watch, AnExpectedKillSortsLateLinesByTheDevicesClock) {
  Feed(Start(1));
  After(1s);
  const std::string before_the_kill = Died(1) + Start(2);
  After(1s);
  watch_.ExpectKill(kApp, now_);
  After(1s);
  EXPECT_EQ(Outcome(before_the_kill + Died(2) + Start(3) + Died(3)), "death 1, death 3");
}

TEST_F(Watch, SkipsTheEntryThatLogcatReplays) {
  device_time_ = -60s;
  const std::string old_crash = Fatal(1);
  device_time_ = 5ms;
  EXPECT_EQ(Outcome(old_crash + Fatal(2)), "java 2");
  device_time_ = -60s;  // Somebody set the clock back.
  EXPECT_EQ(Outcome(Fatal(3)), "java 3");
}

TEST_F(Watch, StartsOverWithANewStream) {
  watch_.ExpectKill(kApp);
  const std::string old_crash = Fatal(1);
  EXPECT_EQ(Outcome(old_crash), "java 1");
  const std::string date = fmt::format("{}.5\n", kDateSeconds + 5);
  EXPECT_EQ(Outcome(date + old_crash + Fatal(1) + Died(2)), "java 1, death 2");
}

TEST_F(Watch, ReadsWhatItMissedOnceWhereverTheStreamBrokeAndHoweverTheClockJumped) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::vector<std::string> log = {Start(1)};
  Feed(log.front());
  const auto part = [&](std::size_t from, std::size_t to) {
    return fmt::to_string(fmt::join(log.begin() + from, log.begin() + to, ""));
  };
  for (int pid = 100; pid < 200; ++pid) {
    const std::size_t begin = log.size();
    device_time_ = 1h + random() % 7200 * 1s;
    log.insert(log.end(), {Start(pid), Fatal(pid), AmCrash(pid), Died(pid)});
    const std::size_t broke = begin + random() % 5;
    const std::size_t dumped = broke + random() % (log.size() - broke + 1);
    Feed(part(begin, broke));
    std::vector<Fault> faults = After(random() % 2 * 1s);

    watch_.NextCommand();
    Feed(part(0, dumped) + fmt::format("{}.5\n", kDateSeconds) + part(0, log.size()));
    for (Fault& fault : After(10s)) faults.push_back(std::move(fault));
    ASSERT_EQ(faults.size(), 1) << pid;
    EXPECT_EQ(faults[0].pid, pid);
    EXPECT_EQ(faults[0].kind, FaultKind::kJava);
  }
}

TEST_F(Watch, GoesByTheTimesInALogThatHasLostItsPlace) {
  const std::string from_a_snapshot = Fatal(1);
  After(1s);
  EXPECT_EQ(Outcome(Fatal(2)), "java 2");
  const std::string history = from_a_snapshot + Start(2) + Fatal(2);  // a reboot reuses pids
  watch_.NextCommand();
  EXPECT_EQ(Outcome(history + fmt::format("{}.5\n", kDateSeconds + 20) + history), "java 2");
}

TEST_F(Watch, BlamesNothingOnAnAppThatDiesWithTheSystem) {
  const std::string farewell =
      "FATAL EXCEPTION: main\nProcess: " + kApp + ", PID: 1\nDeadSystemException: The system died";
  EXPECT_EQ(Outcome(Error(1, "AndroidRuntime", farewell) + Died(1)), "");
  EXPECT_EQ(Outcome(Fatal(2) + Died(3) +
                    Error(4, "Zygote", "Exit zygote because system server (5) has terminated") +
                    Fatal(6)),
            "java 2");
  EXPECT_TRUE(watch_.system_down());
  EXPECT_EQ(Outcome(Start(7) + Fatal(7)), "java 7");
  EXPECT_FALSE(watch_.system_down());
}

TEST_F(Watch, DoubtsADeadSystemThatLivesToLogTheCrash) {
  Feed(Error(1, "AndroidRuntime", "FATAL EXCEPTION: main\nPID: 1\nDeadSystemException: It died"));
  EXPECT_EQ(Outcome(AmCrash(1, "android.os.DeadSystemException")), "java 1?");
}

TEST_F(Watch, TellsTheSystemsCrashFromThatOfAToolWhichTakesItsName) {
  const std::string words = "*** FATAL EXCEPTION IN SYSTEM PROCESS: main\na.Error";
  EXPECT_EQ(Outcome(Start(1) + Start(2) + Error(77, "AndroidRuntime", words) + Fatal(1)), "java 1");
  EXPECT_FALSE(watch_.system_down());
  EXPECT_EQ(
      Outcome(Fatal(2) + Error(2, "AndroidRuntime", "Caused by: android.os.DeadObjectException") +
              Error(kSystemPid, "AndroidRuntime", words)),
      "");
  EXPECT_TRUE(watch_.system_down());
}

TEST_F(Watch, TakesADateWithoutNanoseconds) {
  FaultWatch watch({kApp});
  watch.Feed(fmt::format("{}.N\n", kDateSeconds) + Fatal(1) + Fatal(2), now_);
  EXPECT_EQ(watch.Take(now_ + 1s).at(0).pid, 2);
}

TEST_F(Watch, TakesAStreamSplitAtEveryByte) {
  FaultWatch watch({kApp});
  std::string unread;
  for (const char byte : fmt::format("{}.001\n", kDateSeconds) + Fatal(200) + Signal() +
                             Event(2722, {1, 2}) + Tombstone() + AmAnr(300) + Died(400)) {
    unread += byte;
    unread.erase(0, watch.Feed(unread, now_));
  }
  EXPECT_EQ(unread, "");
  const std::vector<Fault> faults = watch.Take(now_ + 1s);
  ASSERT_EQ(faults.size(), 4);
  // The log that goes with a fault reads back to the same faults, bar the death.
  const std::vector<LoggedFault> scanned = ScanLog(faults[0].log);
  ASSERT_EQ(scanned.size(), 3);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(scanned[i].fault.report, faults[i].report);
}

TEST_F(Watch, KeepsTheLastLinesAsThreadtime) {
  for (int i = 0; i < 5000; ++i) Feed(Error(7, "Noise", fmt::to_string(i)));
  Feed(Died(100));
  const std::string log = After(1s).at(0).log;
  EXPECT_EQ(std::ranges::count(log, '\n'), 400);
  EXPECT_TRUE(log.ends_with(
      "01-02 10:00:00.005     7     7 E Noise   : 4999\n"
      "01-02 10:00:00.005     5     5 I am_proc_died: [0,100,com.example.shopping,0,2]\n"));
}

TEST_F(Watch, LosesNoFaultInAStormOfOthers) {
  std::string storm;
  for (int pid = 1000; pid < 1200; ++pid) storm += Fatal(pid, "other.app");
  EXPECT_EQ(Outcome(storm + Fatal(100) + storm), "java 100");
}

TEST_F(Watch, RefusesAStreamThatIsNoLog) {
  EXPECT_THROW(watch_.Feed("logcat: not found\n", now_), std::runtime_error);
}

TEST_F(Watch, SurvivesGarbageInsideEntries) {
  const std::vector records = {Start(100), Fatal(100), AmCrash(100), Signal(),
                               AmAnr(100), AnrIn(100), Died(100),    AmKill(100)};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  int told = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string record = records[random() % records.size()];
    for (int edit = 0; edit < 3; ++edit) {
      record[4 + random() % (record.size() - 4)] = static_cast<char>(random());
    }
    Feed(record);
    for (const Fault& fault : After(50ms)) {
      const std::string text =
          fault.process + fault.causes.at(0).message + fault.report + fault.log;
      ASSERT_EQ(ValidUtf8(text), text);
      ++told;
    }
  }
  EXPECT_GT(told, 10);
}

TEST_F(Watch, KnowsAProcessOfAnyNameByTheComponentThatItHosts) {
  const std::string name = "org.other.worker";
  const std::string component = "{" + kApp + "/org.other.Work}";
  EXPECT_EQ(Outcome(Start(1, name, 10'123, component) + Fatal(1, name) + Died(1, name, 900)),
            "java 1");
  EXPECT_EQ(Outcome(Start(2, name, 10'123, kApp + "/.Work") + Died(2, name)), "death 2");
  EXPECT_EQ(Outcome(Start(3, name, 10'123, component) + Died(3, name, 900)), "");
  EXPECT_EQ(Outcome(Start(4, name, 10'123, component) + Event(30023, {0, 4, name, 0, "empty"}) +
                    Died(4, name)),
            "");
  EXPECT_EQ(Outcome(Start(5, name, 10'124, "{" + kApp + "2/a.B}") + Fatal(5, name)), "");
  EXPECT_EQ(Outcome(Start(6, name, 99'001, component) + Fatal(6, name)), "");  // WebView's
}

TEST_F(Watch, FollowsEachPackageByItself) {
  Feed(Start(1) + Start(2, kFriend) + Start(3, kFriend + ":pay"));
  Feed(Event(30043, {0, kFriend + "/.Pay", "resume"}) + Event(30043, {0, kApp + "/.Cart", "top"}));
  Feed(Fatal(3, ""));
  const std::vector<Fault> faults = After(10s);
  ASSERT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0].process, kFriend + ":pay");
  EXPECT_EQ(faults[0].activity, kFriend + '/' + kFriend + ".Pay");

  watch_.ExpectKill(kApp);
  EXPECT_EQ(Outcome(Died(1) + Died(2, kFriend)), "death 2");
}

}  // namespace
}  // namespace troop::android
