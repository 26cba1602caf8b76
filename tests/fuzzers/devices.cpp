// What an emulator, its shell, its agent and the adb server say.

#include <future>
#include <optional>

#include <fmt/format.h>

#include "emulator/android/adb.h"
#include "emulator/android/agent_guest.h"
#include "emulator/android/checkup/dumps.h"
#include "emulator/android/console.h"
#include "emulator/android/errands/intent_output.h"
#include "emulator/android/errands/undo_record.h"
#include "emulator/android/install.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/shell_guest.h"
#include "emulator/android/shell_output.h"
#include "tests/emulator/android/servers.h"
#include "tests/fuzzers/parrot.h"
#include "tests/fuzzers/target.h"
#include "tests/testing/resources.h"

namespace troop::fuzzers {
namespace {

using namespace android;
using namespace std::string_literals;

void ShellOutput(const std::string& input) {
  const std::string package = "com.yelp.android";
  Require(!ParseComplaint(input).empty(), "a complaint says something");
  RequireUtf8(Excerpt(input));
  WithoutLinkerWarnings(input);
  ParseResumedActivity(input);
  ParseStopped(input, package);
  ParseActivityProcess(input, package);
  ParsePid(input, package);
  ParseAwake(input);
  ParseKeyboardShown(input);
  ParseLocked(input);
  const Size size = ParseSize(input).value_or(Size{1, 1});
  Require(size.width > 0 && size.height > 0, "a display has pixels");
  ParseDensity(input);
  ParsePackages(input);
  ParseApkPaths(input);
  ParseNumber(input);
  ParseActivities(input, package);
  ParseStartError(input);
  ParsePackageDump(input, 0);
  ParseWithheldPermissions(input, 0);
}

Inputs ShellOutputs() {
  return WithFiles({"Physical size: 1080x2400\nOverride size: 9x9\nPhysical density: 420\n",
                    "package:/data/app/a/base.apk\npackage:/data/app/a/split_config.en.apk\n",
                    "WARNING: linker: x\nu0_a1 123 1 0 0 0 0 S com.yelp.android\n34\n",
                    "mWakefulness=Awake\nmInputShown=true\ncom.yelp.android/.Main\n"},
                   testing::CorpusPath("shell"), ".txt");
}

void DoctorDump(const std::string& input) {
  ParseLastTouch(input, std::chrono::seconds(1));
  ParseAutomationTools(input);
}

Inputs DoctorDumps() {
  return {
      "  Display: 0\n    logicalSize=640x320\n        transform (ROT_270) (ROTATE)\n"
      "            0.0  1.0  0.0\n            -1.0  0.0  320.0\n            0.0  0.0  1.0\n"
      "  RecentQueue: length=1\n    MotionEvent(pointers=[0: (300.0, 100.0)]), age=8ms\n",
      "  PID ARGS\n  801 app_process / dev.troop.agent.Main a\n802 dev.mobile.maestro\n"};
}

void IntentOutput(const std::string& input) {
  using enum Intent::Verb;
  for (const Intent::Verb verb : {kStart, kStartService, kBroadcast, kQuery, kInsert}) {
    const Intent intent{.verb = verb, .package = "a.b", .component = "a.b.C", .data = "a://b"};
    const ActionDone done = ParseDelivery(
        intent, {.output = input, .status = input.size() % 2, .timed_out = input.size() % 5 == 0});
    Require(done.confirmed == done.refusal.empty(), "an intent arrives or is refused");
    RequireUtf8(done.refusal + ' ' + done.remark);
  }
}

Inputs IntentOutputs() {
  const std::string trace = "java.lang.SecurityException: no\n\tat a.B.c(B.java:1)\n";
  return {"Starting: Intent { dat=a://b cmp=a.b/.C }\nStatus: ok\nWarning: Activity not started\n",
          "Starting service: Intent { cmp=a.b/.C }\nError: Not found; no service started.\n",
          "Broadcasting: Intent { cmp=a.b/.C }\nBroadcast completed: result=0\n",
          "Error type 3\nError: Activity class {a.b/a.b.C} does not exist.\n",
          "\nException occurred while executing 'start':\n" + trace,
          "Row: 0 a=1\nError while accessing provider:a.b\n" + trace};
}

void Undo(const std::string& input) {
  const UndoRecord record = ParseUndoRecord(input);
  Require(ParseUndoRecord(FormatUndoRecord(record)) == record, "a record reads back");
  // A changed line seldom has the right checksum, so the input is also a record's text.
  const UndoRecord made = {{{Setting::Kind::kLocales, input}, input}};
  Require(ParseUndoRecord(FormatUndoRecord(made)) == made, "any text reads back");
}

// The first byte chooses the call.
void AdbReply(const std::string& input) {
  if (input.empty()) return;
  const char call = input[0];
  const std::string reply = input.substr(1);
  Accepts<std::runtime_error>([&] {
    if (call == 'd') return void(ListDevices(Parrot::Saying({reply})));
    if (call == 'f') return void(Adb(Parrot::Saying({reply}), "a"));
    const Adb adb(Parrot::Saying({AdbOkay(call == 'o' ? "" : "shell_v2"), reply}), "a");
    if (call == '>') return adb.Push("a", "/a", 0);
    if (call == '<') return void(adb.Pull("/a", Stored("pulled", ""), 100));
    adb.Shell({"a"});
  });
}

Inputs AdbReplies() {
  return {'d' + AdbOkay("a\tdevice\nb\toffline\n"),
          "fFAIL0002no",
          'o' + kOpened + "a\r\nb\r\n",
          '>' + kOpened + "FAIL\2\0\0\0no"s,
          '<' + kOpened + "DATA\1\0\0\0aDONE\0\0\0\0"s,
          's' + kOpened + "\1\2\0\0\0a\n\3\1\0\0\0\0"s};
}

// The token's file follows a NUL.
void ConsoleReply(const std::string& input) {
  const Inputs parts = Split(input, '\0', 2);
  Accepts<std::runtime_error>(
      [&] { Console(Parrot::Saying({parts[0]}), Stored("token", parts[1])).Run("a"); });
}

// The answers to a read, a key and a ping.
void AgentMessages(const std::string& input) {
  static Reactor reactor;
  const Adb adb(Parrot::Saying(
                    {AdbOkay(""), kOpened + "OKAY\0\0\0\0"s, kOpened + "ready\n", kOpened + input}),
                "a");
  std::optional<StartedAgent> agent;
  if (!Accepts<std::runtime_error>([&] { agent.emplace(StartAgent(adb)); })) return;
  std::optional<AgentGuest> guest;
  std::promise<std::string> death;
  reactor.Call([&] {
    guest.emplace(reactor, *std::move(agent), [&](std::string reason) {
      guest.reset();
      death.set_value(std::move(reason));
    });
    const Guest::OnAnswer ignore = [](const Guest::Answer&) {};
    guest->Read(0, ignore);
    guest->Type(0, {.kind = ActionKind::kKey}, ignore);
    guest->Ping(0, ignore);
  });
  const std::string reason = death.get_future().get();
  reactor.Call([] {});  // it may still be inside set_value
  // A stream catches every exception, and the standard library's name the function that threw.
  Require(reason.find("::") == reason.npos, "the agent is given up for a reason of troop's");
}

Inputs AgentTalk() {
  const auto framed = [](const std::string& message) {
    return "\0\0\0"s + static_cast<char>(message.size()) + message;
  };
  return {framed("\0\0\0\0\1\1"s) + framed("\4\0\0\0\0\0\0\0\0\0\1\0\0\0\4<a/>"s) +
          framed("\5\0\0\0\1\0\0\0\0\1"s) + framed("\4\0\0\0\2\0\0\0\0\1\1\0\0\0\0"s)};
}

// The output of each command that stands in for the agent's read, with NULs between them.
void ShellRead(const std::string& input) {
  static Reactor reactor;
  std::promise<void> done;
  DeviceThreads threads(reactor, [&](const DeviceLost&) { done.set_value(); });
  ShellGuest guest(threads, Printing(Split(input, '\0')));
  guest.Read(0, [&](const Guest::Answer&) { done.set_value(); });
  done.get_future().get();
  threads.Close([] {});
}

Inputs ShellReads() {
  return {
      fmt::format("dumped to{0}<hierarchy rotation='1'><node password='true' text='a'/>"
                  "</hierarchy>{0}{0}mWakefulness=Awake{0}Physical size: 1080x2400{0}"
                  "Physical density: 420{0}{0}mInputShown=true",
                  '\0')};
}

}  // namespace

Targets DeviceTargets() {
  return {
      {"shell-output", ShellOutput, ShellOutputs},
      {"doctor-dump", DoctorDump, DoctorDumps},
      {"intent-output", IntentOutput, IntentOutputs},
      {"undo-record", Undo, [] { return Inputs{FormatUndoRecord({{{}, "a\n"}})}; }},
      {"adb", AdbReply, AdbReplies},
      {"console", ConsoleReply,
       [] { return Inputs{"Authentication required\r\nOK\r\nOK\r\na\r\nKO: no\r\n\0t\n"s}; }},
      {"agent", AgentMessages, AgentTalk},
      {"shell-read", ShellRead, ShellReads},
  };
}

}  // namespace troop::fuzzers
