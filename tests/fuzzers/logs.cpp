// Saved and live logs, and the reports in them.

#include <chrono>
#include <cstdint>

#include <fmt/format.h>

#include "emulator/android/logcat/crash_scanner.h"
#include "emulator/android/logcat/denial.h"
#include "emulator/android/logcat/fault_watch.h"
#include "emulator/android/logcat/java_trace.h"
#include "emulator/android/logcat/tombstone.h"
#include "emulator/error.h"
#include "emulator/text.h"
#include "fuzz/title.h"
#include "harness/crash_dump.h"
#include "tests/emulator/android/logcat/log_samples.h"
#include "tests/fuzzers/target.h"
#include "tests/testing/resources.h"

namespace troop::fuzzers {
namespace {

using namespace android;
using namespace android::samples;
using namespace std::chrono_literals;

constexpr auto kApp = "com.example.shopping";
constexpr char kBreak = '\xfe';  // between two streams of a live log
constexpr std::int32_t kPid = 100;
constexpr std::int32_t kSeconds = 1'800'000'000;

// Scripts read Maxim's files by line, and count their phrases.
void CheckForMaxim(const FaultText& text) {
  Inputs lines = text.stack;
  lines.insert(lines.end(), {text.process, text.short_message, text.long_message});
  for (const std::string& line : lines) {
    RequirePrintable(line.substr(line.starts_with('\t') ? 1 : 0));
    Require(line.find("CRASH") == line.npos, "an app's words do not pass for a crash");
  }
}

void Check(const Fault& fault) {
  Require(!fault.causes.empty(), "a fault has a cause");
  CheckForMaxim(FaultText(fault));
  const std::string title = TitleOf(fault);
  Require(!title.empty() && title.find('\n') == title.npos, "a title is one line");
  // JSON can hold nothing else.
  for (const std::string& text : {title, PlaceTitleOf(fault), SignatureOf(fault), fault.process,
                                  fault.activity, fault.report, fault.log}) {
    RequireUtf8(text);
  }
  for (const Cause& cause : fault.causes) {
    RequireUtf8(cause.type + ' ' + cause.message);
    for (const StackFrame& frame : cause.stack) RequireUtf8(frame.function + ' ' + frame.file);
  }
}

void SavedLog(const std::string& input) {
  Accepts<BadInput>([&] {
    for (const LoggedFault& logged : ScanLog(ReadTextFile(Stored("log", input)))) {
      Check(logged.fault);
    }
  });
}

// The bytes come in pieces, and troop stops the app on the way.
void Follow(const std::string& stream, FaultWatch& watch, FaultWatch::Time& now) {
  constexpr std::size_t kPiece = 257;
  std::string held;
  for (std::size_t at = 0; at < stream.size(); at += kPiece, now += 100ms) {
    held += stream.substr(at, kPiece);
    held.erase(0, watch.Feed(held, now));
    if (at == 4 * kPiece) watch.ExpectKill(kApp, now);
    for (const Fault& fault : watch.Take(now)) Check(fault);
  }
}

void LiveLog(const std::string& input) {
  FaultWatch watch({kApp});
  FaultWatch::Time now(1h);
  for (const std::string& stream : Split(input, kBreak)) {
    watch.NextCommand();
    Accepts<std::runtime_error>([&] { Follow(stream, watch, now); });
  }
  for (const Fault& fault : watch.Take(watch.Due().value_or(now))) Check(fault);
}

void JavaTrace(const std::string& input) {
  NamesThrowable(input);
  ParseJavaTrace(input, kApp);
  Require(input.ends_with(LastJavaTrace(input)), "the last trace runs to the end");
}

void Tombstone(const std::string& input) {
  IsNativeFrame(input);
  SignalNamed(input);
  ParseTombstone(input, kApp);
}

void Denial(const std::string& input) {
  IsDenial({.level = 'W', .tag = "BroadcastQueue", .message = input});
  IsLasting(input);
  Concerns(input, {.package = "a.b", .component = "a.b.C"});
}

template <class Number>
std::string Raw(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string Record(std::int32_t buffer, const std::string& payload) {
  return Raw<std::uint16_t>(payload.size()) + Raw<std::uint16_t>(28) + Raw(kPid) + Raw(kPid) +
         Raw(kSeconds + 1) + Raw(0) + Raw(buffer) + Raw(0) + payload;
}

std::string Said(std::string_view tag, std::string_view message, char priority = 6) {
  return Record(4, fmt::format("{0}{1}{3}{2}{3}", priority, tag, message, '\0'));
}

// An event's values reach their parser as text, so one string can stand for them all.
std::string Event(std::int32_t tag, const std::string& values) {
  return Record(2, Raw(tag) + "\3\2" + '\0' + Raw(0) + '\2' + Raw<int>(values.size()) + values);
}

Inputs LiveLogs() {
  const auto of_app = [](const char* text) { return fmt::format(fmt::runtime(text), kApp); };
  const std::string start = fmt::format("{}.001000000\n", kSeconds) +
                            Event(30014, of_app("100,10123,{0},activity,{{{0}/.Main}}")) +
                            Event(30043, of_app("{}/.Main,resume"));
  const std::string died = Event(30011, of_app("100,{},0,2"));
  return {
      start +
          Said("AndroidRuntime",
               of_app("FATAL EXCEPTION: main\nProcess: {}, PID: 100\n").append(kTrace)) +
          Event(30039, of_app("100,{},0,java.lang.Error,no cart,Cart.kt,42")) + died,
      start + Said("libc", kSignal, 7) + Said("DEBUG", kTombstone, 7) +
          Event(30039, of_app("100,{},0,Native crash,Segmentation fault,unknown,0")) + died,
      start + Event(30008, of_app("100,{},0,Input dispatching timed out")) +
          Said("ActivityManager", of_app("ANR in {0} ({0}/.Main)\nPID: 100\nReason: slow\n")),
      start + died + kBreak + died + Said("Zygote", "Exit zygote because system server") + start,
      start + Event(30023, of_app("100,{},0,stop")) + died,
      start + Said("Zygote", "Process 100 exited due to signal 9 (Killed)", 4) + died,
  };
}

Inputs Reports() {
  return WithFiles({std::string(kTrace), std::string(kSignal), std::string(kTombstone)},
                   testing::CorpusPath("logcat"), ".txt");
}

}  // namespace

Targets LogTargets() {
  return {{"saved-log", SavedLog, Reports},
          {"live-log", LiveLog, LiveLogs},
          {"java-trace", JavaTrace, Reports},
          {"tombstone", Tombstone, Reports},
          {"denial", Denial,
           [] { return Inputs{"Permission Denial: Intent { cmp=a.b/.C } requires p"}; }}};
}

}  // namespace troop::fuzzers
