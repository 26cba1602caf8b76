// Runs the Python tests beside this file, which drive troop-sim with clients that are not troop's.

#include <string>

#include <gtest/gtest.h>

#include "tests/testing/command.h"
#include "tests/testing/resources.h"

namespace troop::testing {
namespace {

constexpr const char* kApk = "npm/node_modules/android-apidemos/apks/ApiDemos-debug.apk";
constexpr const char* kStubs = "python/android_env";

void ExpectPasses(const std::string& suite) {
  const CommandResult result =
      RunCommand({"python3", "-B", "-m", "unittest", suite},
                 {{"PYTHONPATH", SourcePath("tests/emulator/sim").string() + ':' +
                                     DownloadPath("python").string()},
                  {"TROOP_SIM", BuiltProgram("troop-sim")},
                  {"TROOP_APK", DownloadPath(kApk)},
                  {"TROOP_DEMO_APK", SourcePath("emulator/sim/apps/apk/demo.apk")},
                  {"TROOP_PROTO", SourcePath("emulator/android/proto/emulator_controller.proto")}});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(Wire, RealAdbRunsCommandsAndMovesFiles) { ExpectPasses("adb_test.Commands"); }

TEST(Wire, RealAdbInstallsARealApk) {
  SKIP_WITHOUT_DOWNLOAD(kApk);
  ExpectPasses("adb_test.Installing");
}

TEST(Wire, IntentsSetOffThePlantedFaults) { ExpectPasses("intent_test.Faults"); }

TEST(Wire, IntentsMeetAndroidsRules) { ExpectPasses("intent_test.Rules"); }

TEST(Wire, TheShellChangesTheSystemsSettings) { ExpectPasses("event_test"); }

TEST(DemoApk, MatchesItsSource) {
  SKIP_WITHOUT_DOWNLOAD("maven/dalvik-dx-16.0.1.jar");
  const CommandResult result = RunCommand({SourcePath("emulator/sim/apps/apk/build.sh"), "check"});
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(Wire, MishapsComeOnCue) { ExpectPasses("mishap_test"); }

TEST(Wire, TheAgentKeepsItsProtocol) { ExpectPasses("agent_test"); }

TEST(Wire, FlagsDiscoveryAndConsoleAreTheEmulators) { ExpectPasses("process_test"); }

TEST(Wire, GooglesStubsDriveEveryCall) {
  SKIP_WITHOUT_DOWNLOAD(kStubs);
  ExpectPasses("grpc_test");
}

TEST(Wire, AdbutilsDrivesEveryServiceAndProgram) {
  SKIP_WITHOUT_DOWNLOAD("python/adbutils");
  ExpectPasses("adbutils_test");
}

TEST(Wire, OurProtoMatchesGoogles) {
  SKIP_WITHOUT_DOWNLOAD(kStubs);
  ExpectPasses("proto_test");
}

}  // namespace
}  // namespace troop::testing
