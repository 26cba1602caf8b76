#include "emulator/android/logcat/crash_scanner.h"

#include <random>
#include <sstream>
#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "emulator/text.h"
#include "tests/emulator/android/logcat/log_samples.h"
#include "tests/testing/resources.h"

namespace troop::android {
namespace {

using nlohmann::json;

const std::string kJavaCrash = "FATAL EXCEPTION: main\nProcess: com.example.shopping, PID: 100\n" +
                               std::string(samples::kTrace);

std::string EachLine(std::string_view before, std::string_view text, std::string_view after = "") {
  std::string log;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    log += fmt::format("{}{}{}\n", before, line, after);
  }
  return log;
}

// As Android Studio copies an entry: one header, then indented lines.
std::string Indented(std::string_view header, std::string_view text) {
  return std::string(header) + EachLine("      ", text).substr(6);
}

std::string Lines(int pid, std::string_view level_and_tag, std::string_view text,
                  std::string_view time = "10:00:00") {
  return EachLine(fmt::format("01-02 {}.000 {:5} {:5} {}: ", time, pid, pid, level_and_tag), text);
}

json Label(const LoggedFault& logged) {
  const Fault& fault = logged.fault;
  const bool java = fault.kind == FaultKind::kJava;
  const auto when = [](bool known, const std::string& text) { return known ? json(text) : json(); };
  const StackFrame top = fault.TopAppFrame().value_or(StackFrame());
  json label = {{"kind", Name(fault.kind)},
                {"line", logged.line},
                {"process", when(!fault.process.empty(), fault.process)},
                {"pid", fault.pid},
                {"exception", when(java, fault.causes.front().type)},
                {"signal", when(fault.kind == FaultKind::kNative, fault.causes.front().type)},
                {"root_cause", when(java, fault.causes.back().type)},
                {"top_app_frame", when(top.in_app, (java ? "" : top.file + " ") + top.function)}};
  if (fault.kind == FaultKind::kAnr) label["reason"] = fault.causes.front().message;
  return label;
}

TEST(ScanLog, AgreesWithTheCorpusLabels) {
  SKIP_WITHOUT_CORPUS();
  const json files = json::parse(ReadFile(testing::CorpusPath("logcat/expected.json")))["files"];
  ASSERT_FALSE(files.empty());
  for (const auto& [name, file] : files.items()) {
    json labels = json::array();
    for (const auto& logged : ScanLog(ReadTextFile(testing::CorpusPath("logcat/" + name)))) {
      labels.push_back(Label(logged));
    }
    EXPECT_EQ(labels.dump(), file["crashes"].dump()) << name;
  }
}

TEST(ScanLog, ReadsEveryFormat) {
  for (const std::string& log : {
           EachLine("01-02 10:00:00.123   100   100 E AndroidRuntime: ", kJavaCrash),
           EachLine("01-02 10:00:00.123   100   100 E AndroidRuntime: ", kJavaCrash, "\r\r"),
           EachLine("01-02 10:00:00.123 u0_a12   100   100 E AndroidRuntime: ", kJavaCrash, "\r"),
           EachLine("2027-01-02 10:00:00.123456 +0100 100 100 E AndroidRuntime: ", kJavaCrash),
           EachLine("  1798884000.123   100   100 E AndroidRuntime: ", kJavaCrash),
           EachLine("01-02 10:00:00.123 E/AndroidRuntime(  100): ", kJavaCrash),
           EachLine("E/AndroidRuntime(10012:  100): ", kJavaCrash),
           EachLine("\x1b[38;5;196mE/AndroidRuntime(  100): ", kJavaCrash, "\x1b[0m"),
           EachLine("E/AndroidRuntime: ", kJavaCrash),
           EachLine("E(  100) ", kJavaCrash, "  (AndroidRuntime)"),
           EachLine("E(  100:  100) ", kJavaCrash),
           "[ 01-02 10:00:00.123   100:  100 E/AndroidRuntime ]\n" + kJavaCrash + "\n",
           Indented("2020-01-02 10:00:00.123 100-100/com.example.shopping E/AndroidRuntime: ",
                    kJavaCrash),
           Indented("2027-01-02 10:00:00.123  100-100  AndroidRuntime   com.example.shopping   E  ",
                    kJavaCrash),
           kJavaCrash,
       }) {
    SCOPED_TRACE(log);
    const auto faults = ScanLog(log);
    ASSERT_EQ(faults.size(), 1);
    const Fault& fault = faults[0].fault;
    EXPECT_EQ(fault.process, "com.example.shopping");
    EXPECT_EQ(fault.pid, 100);
    ASSERT_EQ(fault.causes.size(), 2);
    EXPECT_EQ(fault.causes[0].stack.size(), 1);
    EXPECT_EQ(fault.causes[1].message, "no cart: a, b");
    EXPECT_EQ(fault.TopAppFrame()->file, "Cart.kt");
    EXPECT_EQ(fault.TopAppFrame()->line, 42);
    EXPECT_TRUE(fault.report.starts_with(kJavaCrash));
  }
}

TEST(ScanLog, ReadsNoBreakSpacesAndBareCarriageReturns) {
  const std::string clean = Lines(100, "E AndroidRuntime", kJavaCrash);
  for (const auto& [usual, odd] : {std::pair{' ', "\u00a0"}, {'\n', "\r"}}) {
    std::string log;
    for (const char byte : clean) log += byte == usual ? odd : std::string(1, byte);
    EXPECT_EQ(Label(ScanLog(log).at(0)), Label(ScanLog(clean).at(0)));
  }
}

TEST(ScanLog, UntanglesTwoCrashesWrittenAtOnce) {
  const auto faults = ScanLog(Lines(1, "E AndroidRuntime", "FATAL EXCEPTION: main") +
                              Lines(2, "E AndroidRuntime", "FATAL EXCEPTION: main") +
                              Lines(1, "E AndroidRuntime", "a.First: one\ntwo") +
                              Lines(2, "E AndroidRuntime", "b.Second\n\tat b.B.run(B.java:2)") +
                              Lines(1, "E AndroidRuntime", "\tat a.A.run(A.java:1)"));
  ASSERT_EQ(faults.size(), 2);
  EXPECT_EQ(faults[0].fault.causes[0].message, "one\ntwo");
  EXPECT_EQ(faults[0].fault.TopAppFrame()->function, "a.A.run");
  EXPECT_EQ(faults[1].fault.TopAppFrame()->function, "b.B.run");
}

TEST(ScanLog, JoinsThePartsOfEachFaultAcrossABugReport) {
  const auto faults = ScanLog(
      Lines(100, "F libc    ", samples::kSignal) + Lines(9, "F DEBUG   ", samples::kTombstone) +
      Lines(5, "E ActivityManager", "ANR in a.b (a.b/.C)\nPID: 7\nReason: slow", "10:00:09") +
      "------ EVENT LOG ------\n" +
      Lines(5, "I am_crash", "[5,0,com.example.shopping,1,Native crash,Aborted,unknown,0]") +
      Lines(5, "I am_anr  ", "[0,7,a.b,1,slow]") +
      Lines(5, "I am_anr  ", "[0,7,a.b,1,slow, again]", "10:30:00"));
  ASSERT_EQ(faults.size(), 3);
  const Fault& native = faults[0].fault;
  EXPECT_EQ(native.process, "com.example.shopping");
  EXPECT_EQ(native.causes[0].type, "SIGSEGV");
  EXPECT_EQ(native.causes[0].message, "null pointer dereference");
  EXPECT_EQ(native.TopAppFrame()->file, "libshop.so");
  EXPECT_EQ(native.TopAppFrame()->function, "shop::Cart::operator+(int)");
  EXPECT_EQ(faults[1].fault.causes[0].message, "slow");
  EXPECT_EQ(faults[2].fault.causes[0].message, "slow, again");
}

TEST(ScanLog, ReadsACrashFromItsEventAlone) {
  const auto faults =
      ScanLog(Lines(5, "I am_crash", "[1,0,a.b,1,a.Error,1, 2,3,A.java,14,0]") +
              Lines(5, "I am_crash", "[2,0,a.b,1,a.Error,NULL,NULL,-2]") +
              Lines(5, "I am_crash", "[5,0,a.b,1,Native crash,Segmentation fault,unknown,0]"));
  ASSERT_EQ(faults.size(), 3);
  EXPECT_EQ(faults[0].fault.causes[0].message, "1, 2,3");
  EXPECT_EQ(faults[1].fault.causes[0].message, "");
  EXPECT_EQ(faults[2].fault.causes[0].type, "SIGSEGV");
  EXPECT_EQ(faults[2].fault.pid, 0);
}

TEST(ScanLog, TakesNoDumpOfALiveProcessForACrash) {
  const auto faults =
      ScanLog(Lines(8, "F DEBUG   ", samples::kDump) + Lines(100, "F libc    ", samples::kSignal) +
              Lines(9, "F DEBUG   ", samples::kTombstone));
  ASSERT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0].fault.causes[0].type, "SIGSEGV");
}

TEST(ScanLog, TakesOnlyTheFirstThreadOfATombstoneFile) {
  const auto faults = ScanLog(std::string(samples::kTombstone) +
                              "\n--- --- --- --- --- ---\n"
                              "pid: 100, tid: 102, name: other  >>> com.example.shopping <<<\n"
                              "backtrace:\n    #00 pc 00000001  /system/lib64/libc.so (wait+4)\n"
                              "--------- log main\n" +
                              Lines(100, "F libc    ", samples::kSignal));
  ASSERT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0].fault.causes[0].stack.size(), 3);
}

TEST(ScanLog, CountsAnAppsOwnPackageAsItsCodeEvenUnderALibrarysName) {
  const auto faults = ScanLog(
      "FATAL EXCEPTION: main\nProcess: com.android.settings:sync, PID: 4\njava.lang.Error\n"
      "\tat com.android.internal.Os.run(Os.java:1)\n\tat com.android.settings.A.b(A.java:2)\n");
  EXPECT_EQ(faults.at(0).fault.TopAppFrame()->function, "com.android.settings.A.b");
}

TEST(ScanLog, IgnoresOtherErrorsOfTheRuntime) {
  EXPECT_TRUE(ScanLog(Lines(1, "E AndroidRuntime", "Error reporting WTF") +
                      Lines(1, "E AndroidRuntime", samples::kTrace))
                  .empty());
}

TEST(ScanLog, BoundsWhatItKeeps) {
  std::string log = "FATAL EXCEPTION: main\na.Error: " + std::string(1 << 20, 'x') + "\n";
  for (int i = 0; i < 20'000; ++i) log += "\tat a.A.run(A.java:1)\n";
  EXPECT_LT(ScanLog(log).at(0).fault.report.size(), 200'000);
}

TEST(ScanLog, SurvivesDamage) {
  const std::string log = Lines(1, "E AndroidRuntime", kJavaCrash) +
                          Lines(100, "F libc", samples::kSignal) +
                          Lines(9, "F DEBUG", samples::kTombstone) +
                          Lines(5, "I am_crash", "[1,0,a.b,1,a.Error,text,A.java,14]") +
                          Lines(5, "E ActivityManager", "ANR in a.b\nPID: 7\nReason: slow");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int round = 0; round < 300; ++round) {
    std::string damaged = log;
    for (int edit = 0; edit < 30; ++edit) {
      damaged.replace(random() % damaged.size(), random() % 30, 1, static_cast<char>(random()));
    }
    for (const auto& [fault, line] : ScanLog(damaged)) {
      ASSERT_FALSE(fault.causes.empty());
      const std::string text = fault.process + fault.causes.back().message + fault.report;
      ASSERT_EQ(ValidUtf8(text), text);
    }
  }
}

}  // namespace
}  // namespace troop::android
