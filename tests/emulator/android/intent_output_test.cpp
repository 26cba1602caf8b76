// What `am`, `content` and the log say of an intent, in the forms that Android's sources print.

#include "emulator/android/errands/intent_output.h"

#include <random>

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include "emulator/android/logcat/denial.h"

namespace troop::android {
namespace {

using enum Intent::Verb;

const std::string kEcho = ": Intent { flg=0x8000 cmp=a.b/.C (has extras) }\n";
const std::string kStarting = "Starting" + kEcho;
const std::string kStartingService = "Starting service" + kEcho;
const std::string kBroadcasting = "Broadcasting" + kEcho;
const std::string kStarted = "Status: ok\nActivity: a.b/.C\nTotalTime: 9\nComplete\n";
const std::string kFrames = "\n\tat android.os.Parcel.readException(Parcel.java:1546)\n";

Intent To(Intent::Verb verb) { return {.verb = verb, .package = "a.b", .component = "a.b.C"}; }

// "ok", with any remark, or the refusal.
std::string Verdict(Intent::Verb verb, const ShellResult& result) {
  const ActionDone done = ParseDelivery(To(verb), result);
  EXPECT_EQ(done.confirmed, done.refusal.empty());
  return done.confirmed ? "ok" + (done.remark.empty() ? "" : ": " + done.remark) : done.refusal;
}

TEST(IntentOutput, JudgesAStart) {
  const auto start = [](const std::string& answer) {
    return Verdict(kStart, {kStarting + answer, 0});
  };
  EXPECT_EQ(start(kStarted), "ok");
  EXPECT_EQ(start("Status: timeout\nComplete\n"), "ok: the app did not answer in time");
  EXPECT_EQ(start("Warning: Activity not started, intent has been delivered to currently running "
                  "top-most instance.\n" +
                  kStarted),
            "ok");
  EXPECT_EQ(start("Error type 3\nError: Activity class {a.b/a.b.C} does not exist.\n"),
            "Activity class {a.b/a.b.C} does not exist.");
  const std::string denial =
      "Permission Denial: starting Intent { cmp=a.b/.C } from null requires p.Q";
  for (const char* opening :
       {"java.lang.SecurityException: ", "Security exception: ",
        "\nException occurred while executing 'start':\njava.lang.SecurityException: "}) {
    EXPECT_EQ(start(absl::StrCat(opening, denial, kFrames)),
              "Permission Denial: starting the intent from null requires p.Q");
  }
}

TEST(IntentOutput, JudgesAServiceAndABroadcast) {
  EXPECT_EQ(Verdict(kStartService, {"WARNING: linker: unused DT entry\n" + kStartingService}),
            "ok");
  EXPECT_EQ(Verdict(kStartService, {kStartingService + "Error: Not found; no service started.\n"}),
            "Not found; no service started.");
  EXPECT_EQ(
      Verdict(kStartService, {kStartingService + "Error: app is in background uid null\n", 255}),
      "app is in background uid null");
  EXPECT_EQ(Verdict(kStartService, {kStartingService, 137}), "the command failed without a word");
  EXPECT_EQ(
      Verdict(kBroadcast, {kBroadcasting + "Broadcast completed: result=1, data=\"\nError: x\"\n"}),
      "ok");
  EXPECT_EQ(Verdict(kBroadcast, {kBroadcasting +
                                 "java.lang.SecurityException: Permission Denial: not "
                                 "allowed to send broadcast a.BOOT from pid=1" +
                                 kFrames}),
            "Permission Denial: not allowed to send broadcast a.BOOT from pid=1");
}

TEST(IntentOutput, RefusesWhatAmItselfRejects) {
  EXPECT_EQ(
      Verdict(kStart, {"Error: Unknown option: --ed\njava.lang.NullPointerException" + kFrames}),
      "Unknown option: --ed");
  EXPECT_EQ(Verdict(kStart, {"usage: am [subcommand] [options]\n\nError: Invalid int: \"x\"\n"}),
            "Invalid int: \"x\"");
  EXPECT_EQ(Verdict(kStart, {"\nException occurred while executing 'start':\n"
                             "java.lang.NumberFormatException: For input string: \"x\"" +
                                 kFrames,
                             255}),
            "For input string: \"x\"");
  EXPECT_EQ(Verdict(kStart, {"cmd: Can't find service: activity\n", 20}),
            "cmd: Can't find service: activity");
}

TEST(IntentOutput, BlamesTheAppForSilenceOnceTheIntentIsSent) {
  EXPECT_EQ(Verdict(kBroadcast, {.output = kBroadcasting, .timed_out = true}),
            "ok: the app did not answer in time");
  EXPECT_EQ(Verdict(kQuery, {.timed_out = true}), "ok: the app did not answer in time");
  EXPECT_EQ(Verdict(kStart, {.timed_out = true}), "the system did not take it in time");
}

TEST(IntentOutput, IsNotMisledByTheIntentsOwnText) {
  const std::vector<std::string> pieces = {"\n",
                                           " }\n",
                                           "Error: x",
                                           "Status: ok\n",
                                           "Broadcast completed: result=0",
                                           "\xff",
                                           "Intent {",
                                           " cmp=x/.Y",
                                           "java.lang.SecurityException: x",
                                           "Warning: ",
                                           "Starting: ",
                                           "🙂"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same texts every time
  for (int round = 0; round < 300; ++round) {
    std::string echo = "Intent { act=";
    for (int i = 0; i < 8; ++i) echo += pieces[random() % pieces.size()];
    echo += " cmp=a.b/.C }\n";
    SCOPED_TRACE(echo);
    ASSERT_EQ(Verdict(kStart, {absl::StrCat("Starting: ", echo, kStarted)}), "ok");
    ASSERT_EQ(Verdict(kStartService, {"Starting service: " + echo}), "ok");
    ASSERT_EQ(
        Verdict(kStart, {absl::StrCat("Starting: ", echo, "Error: unable to resolve ", echo)}),
        "unable to resolve the intent");
    ASSERT_EQ(Verdict(kBroadcast, {"Broadcasting: " + echo + "Security exception: no\n"}), "no");
  }
}

TEST(IntentOutput, JudgesAProvider) {
  const auto thrown = [](const std::string& trace) {
    return Verdict(kQuery, {"Error while accessing provider:a.b.data\n" + trace + kFrames, 0});
  };
  EXPECT_EQ(Verdict(kQuery, {"No result found.\n", 0}), "ok");
  EXPECT_EQ(Verdict(kQuery, {"Row: 0 a=\nError while accessing provider:a\na.Secret: b\n", 0}),
            "ok");
  EXPECT_EQ(Verdict(kInsert, {"", 0}), "ok");
  EXPECT_EQ(thrown("android.database.sqlite.SQLiteException: near \"'\""),
            "ok: android.database.sqlite.SQLiteException: near \"'\"");
  EXPECT_EQ(thrown("android.os.DeadObjectException"), "ok: android.os.DeadObjectException");
  for (const char* refusal : {"java.lang.SecurityException: Permission Denial: opening provider",
                              "java.lang.IllegalStateException: Could not find provider: a.b"}) {
    EXPECT_EQ(thrown(refusal), refusal);
  }
  EXPECT_EQ(
      thrown("java.lang.NullPointerException\n"
             "\tat android.app.IActivityManager$Stub$Proxy.getContentProviderExternal(I.java:1)"),
      "java.lang.NullPointerException");
  EXPECT_EQ(
      Verdict(kQuery, {"usage: adb shell content\n\n[ERROR] No value for argument: --where\n", 0}),
      "No value for argument: --where");
}

TEST(IntentOutput, FindsADroppedBroadcastInTheLog) {
  const auto dropped = [](std::string_view tag, std::string_view message) {
    return IsDenial({.level = 'W', .tag = tag, .message = message}) &&
           Concerns(message, To(kBroadcast));
  };
  EXPECT_TRUE(
      dropped("BroadcastQueue",
              "Permission Denial: broadcasting Intent { cmp=a.b/.C } from null requires p.Q"));
  EXPECT_TRUE(dropped(
      "BroadcastQueue",
      "Unable to launch app a.b/10123 for broadcast Intent { cmp=a.b/.C }: process is bad"));
  EXPECT_TRUE(dropped("PackageManager", "Access blocked: ComponentInfo{a.b/a.b.C}"));
  EXPECT_FALSE(dropped("PackageManager", "Access blocked: ComponentInfo{a.b/a.b.C2}"));
  EXPECT_FALSE(dropped("BroadcastQueue",
                       "Background execution not allowed: receiving Intent { act=x } to a.b/.C"));
  EXPECT_FALSE(dropped("BroadcastQueue", "Failure sending broadcast Intent { cmp=a.b/.C }"));
  EXPECT_FALSE(dropped("MyApp", "Permission Denial: Intent { cmp=a.b/.C }"));
}

TEST(IntentOutput, KnowsThatAnActivityMayPassItsIntentOn) {
  const ShellResult moved = {
      kStarting +
      "Warning: Activity not started, its current task has been brought to the front\n" + kStarted};
  Intent intent = To(kStart);
  EXPECT_TRUE(ParseDelivery(intent, moved).confirmed);
  intent.keeps_task = true;
  EXPECT_TRUE(ParseDelivery(intent, moved).doubtful);
}

TEST(IntentOutput, DoubtsAllButAndroidsRules) {
  const auto doubted = [](Intent::Verb verb, const ShellResult& result) {
    const ActionDone done = ParseDelivery(To(verb), result);
    EXPECT_NE(done.refusal, "");
    return done.doubtful;
  };
  const std::string provider = "Error while accessing provider:a.b\njava.lang.";
  for (const char* rule :
       {"Error: Activity class {a.b/a.b.C} does not exist.\n",
        "Error: Activity not started, unable to resolve Intent { cmp=a.b/.C }\n",
        "Security exception: Permission Denial: not allowed to send broadcast a.BOOT\n"}) {
    EXPECT_FALSE(doubted(kStart, {kStarting + rule})) << rule;
  }
  EXPECT_FALSE(doubted(kStartService, {kStartingService + "Error: Requires permission p.Q\n"}));
  EXPECT_FALSE(doubted(kQuery, {provider + "SecurityException: no" + kFrames}));
  EXPECT_FALSE(doubted(kInsert, {"usage: adb shell content\n\n[ERROR] Unsupported type: n\n"}));
  EXPECT_TRUE(IsLasting("Access blocked: ComponentInfo{a.b/a.b.C}"));

  for (const char* mishap :
       {"cmd: Can't find service: activity\n", "Error: Unknown option: --ed\n", "Killed\n", "",
        "Security exception: Package a.b is currently frozen!\n",
        "Error: Invalid int: \"Permission Denial: \"\n"}) {
    EXPECT_TRUE(doubted(kStart, {mishap, 1})) << mishap;
  }
  EXPECT_TRUE(doubted(kStart, {.timed_out = true}));
  EXPECT_TRUE(doubted(kStartService, {kStartingService + "Error: app is in background uid 1\n"}));
  EXPECT_TRUE(
      doubted(kQuery, {provider + "IllegalStateException: Could not find provider: a" + kFrames}));
  EXPECT_FALSE(IsLasting("Unable to launch app a.b/10123 for broadcast x: process is bad"));
}

}  // namespace
}  // namespace troop::android
