// Devices unlike the simulator: older ones, and those with another user in front. A scripted server
// answers as their sources would.

#include <gmock/gmock.h>

#include "emulator/android/apps.h"
#include "emulator/android/errands/controls.h"
#include "emulator/android/errands/intent_sender.h"
#include "emulator/android/errands/refusal.h"
#include "emulator/text.h"
#include "tests/emulator/android/servers.h"
#include "tests/testing/resources.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using enum Setting::Kind;
using ::testing::Contains;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::string kStarted = "Status: ok\n";
const std::string kAwake = "mWakefulness=Awake\n";

// Prints one of `outputs` for each command, in order.
class ScriptedDevice {
 public:
  explicit ScriptedDevice(std::vector<std::string> outputs)
      : server_(Replies(std::move(outputs))), adb_(server_.port(), "emulator-5554") {}

  const Adb& adb() const { return adb_; }
  Controls controls() const { return {adb_, nullptr, {}}; }
  std::vector<std::string> Commands() { return server_.Finish(); }

 private:
  static std::vector<std::string> Replies(std::vector<std::string> outputs) {
    for (std::string& output : outputs) output.insert(0, "OKAYOKAY");
    outputs.insert(outputs.begin(), AdbOkay(""));
    return outputs;
  }

  ScriptedServer server_;
  Adb adb_;
};

// What a pull of it receives.
std::string Pulled(const std::string& file) {
  constexpr std::size_t kBlock = 255;  // so that a length is one byte and three zeros
  std::string packets;
  for (std::size_t start = 0; start < file.size(); start += kBlock) {
    const std::string block = file.substr(start, kBlock);
    packets += "DATA" + (static_cast<char>(block.size()) + std::string(3, '\0')) + block;
  }
  return packets + "DONE";
}

Intent Broadcast(const std::string& action) {
  return {
      .verb = Intent::Verb::kBroadcast, .package = "a.b", .component = "a.b.C", .action = action};
}

TEST(Launcher, IsNotLeakCanarys) {
  ScriptedDevice device({"a.b/leakcanary.internal.activity.LeakLauncherActivity\na.b/.Main\n",
                         kAwake, "", "", kStarted});
  App(device.adb(), "a.b").Show();
  EXPECT_THAT(device.Commands().back(), HasSubstr("'a.b/.Main'"));
}

TEST(Launcher, IsReadFromTheApkBeforeAndroid7) {
  const std::string apk = ReadFile(testing::SourcePath("emulator/sim/apps/apk/demo.apk"));
  ScriptedDevice device({"/system/bin/sh: cmd: not found\r\n", "23\r\n",
                         "Error: unknown command 'get-current-user'\r\n", "Packages:\r\n", "23\r\n",
                         "package:/data/app/demo-1/base.apk\r\n", Pulled(apk), kAwake, "", "",
                         kStarted});
  App(device.adb(), "dev.troop.demo").Show();
  EXPECT_THAT(device.Commands().back(), HasSubstr("'dev.troop.demo/.SplashActivity'"));
}

TEST(Launcher, IsNotTakenForMissingWhileTheSystemIsDown) {
  const ScriptedDevice device({"cmd: Can't find service: package\n", "34\n"});
  EXPECT_THAT([&] { App(device.adb(), "a.b"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("Can't find service")));
}

TEST(SystemBroadcasts, AreLeftToAndroidToRefuseOnlySince7) {
  const std::string completed =
      "Broadcasting: Intent { cmp=a.b/.C }\nBroadcast completed: result=0\n";
  const auto sends = [&](const std::string& action, std::vector<std::string> answers) {
    answers.insert(answers.begin(), {"", "package:a.b\n", "a.b/.Main\n"});
    answers.insert(answers.end(), {"uid=2000(shell)\n", completed});
    const ScriptedDevice device(answers);
    Warnings warnings;
    Apps apps(device.adb(), {.package = "a.b"}, warnings);
    return IntentSender(device.adb(), apps, 20s).Send(Broadcast(action)).confirmed;
  };
  EXPECT_THROW(sends("android.intent.action.BOOT_COMPLETED", {"23\n"}), Denied);
  EXPECT_TRUE(sends("com.android.vending.INSTALL_REFERRER", {}));
  EXPECT_TRUE(sends("android.intent.action.MEDIA_BUTTON", {"24\n"}));
}

TEST(AnotherUser, HasTheirOwnCopyClearedAndQueried) {
  ScriptedDevice device({"10\n", "package:a.b\n", "a.b/.Main\n", "10\n", "Success\n",
                         "uid=2000(shell)\n", "10\n", "No result found.\n"});
  Warnings warnings;
  Apps apps(device.adb(), {.package = "a.b"}, warnings);
  apps.current().ClearData();
  IntentSender(device.adb(), apps, 20s).Send({.verb = Intent::Verb::kQuery, .data = "content://a"});
  const std::vector<std::string> commands = device.Commands();
  for (const char* command :
       {"'pm' 'list' 'packages' '--user' '10'", "'pm' 'clear' '--user' '10' 'a.b'",
        "'content' 'query' '--uri' 'content://a' '--user' '10'"}) {
    EXPECT_THAT(commands, Contains(EndsWith(command)));
  }
}

TEST(AnotherUser, HasTheirOwnPermissionRevoked) {
  ScriptedDevice device({"", R"(Packages:
    User 0: installed=true
      runtime permissions:
        p.Q: granted=true
    User 10: installed=true
      runtime permissions:
        p.Q: granted=false
)"});
  device.controls().Set({kPermission, "a.b/p.Q/10"}, "off");
  EXPECT_THAT(device.Commands(), Contains(EndsWith("'pm' 'revoke' '--user' '10' 'a.b' 'p.Q'")));
}

TEST(Settings, ThatTheDeviceIgnoresAreRefused) {
  const ScriptedDevice device({"", "1\n"});
  EXPECT_THAT([&] { device.controls().Set({kWifi}, "off"); },
              ThrowsMessage<Refused>(HasSubstr("ignored")));
}

TEST(Settings, ThatNeverChangedNeedNoPuttingBack) {
  const std::string denial = "java.lang.SecurityException: Permission denial\n";
  const ScriptedDevice device({denial, "1.0\n", denial, "1.0\n"});
  EXPECT_THAT([&] { device.controls().Set({kFontScale}, "2.0"); },
              ThrowsMessage<Refused>(HasSubstr("Permission denial")));
  EXPECT_NO_THROW(device.controls().Set({kFontScale}, "1.0"));
}

TEST(MobileData, ThatWasNeverSetIsAsTheMakerHasIt) {
  const ScriptedDevice device({"\n", "null\n", "false\n", "\n", "null\n", "\n"});
  EXPECT_EQ(device.controls().Get({kMobileData}), "off");
  EXPECT_EQ(device.controls().Get({kMobileData}), "on");
}

TEST(MobileData, NeedsASim) {
  const ScriptedDevice device({"\n", "ABSENT,ABSENT\n", "ABSENT,LOADED\n", "READY\n"});
  for (const bool has_sim : {false, false, true, true}) {
    EXPECT_EQ(device.controls().HasSim(), has_sim);
  }
}

}  // namespace
}  // namespace troop::android
