// What troop reads from Android's shell tools.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "emulator/android/package_dump.h"
#include "emulator/android/shell_output.h"
#include "emulator/text.h"
#include "tests/testing/resources.h"

namespace troop::android {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::Pair;

std::string Corpus(const std::string& name) { return ReadFile(testing::CorpusPath(name)); }

TEST(ShellOutput, GivesTheCorpusActivities) {
  SKIP_WITHOUT_CORPUS();
  const auto expected = nlohmann::json::parse(Corpus("shell/expected.json"));
  ASSERT_FALSE(expected["files"].empty());
  for (const auto& [name, facts] : expected["files"].items()) {
    if (facts["command"] == "dumpsys package") continue;
    SCOPED_TRACE(name);
    const std::string output = Corpus("shell/" + name);
    if (facts["command"] == "am start -W") {
      EXPECT_EQ(ParseStartError(output), std::nullopt);
    } else if (facts["resumed_activity"].is_null()) {
      EXPECT_EQ(ParseResumedActivity(output), std::nullopt);
    } else {
      EXPECT_EQ(ParseResumedActivity(output), facts["resumed_activity"].get<std::string>());
    }
  }
}

TEST(ShellOutput, TellsWhetherAnAppHasSavedItsState) {
  SKIP_WITHOUT_CORPUS();
  const std::string old = Corpus("shell/activities_gingerbread.txt");
  EXPECT_FALSE(ParseStopped(old, "com.sonymobile.chkbugreport.testapp"));
  EXPECT_TRUE(ParseStopped(old, "com.android.launcher"));
  const std::string recent = Corpus("shell/activities_shade_focused.txt");
  EXPECT_TRUE(ParseStopped(recent, "com.android.settings"));
  EXPECT_EQ(ParseActivityProcess(recent, "com.android.settings"), "com.android.settings");
}

TEST(ShellOutput, FindsAProcessInAnOldPs) {
  const std::string output =
      "USER     PID   PPID  VSIZE  RSS     WCHAN    PC        NAME\n"
      "u0_a53    1290  66    557232 30044 ffffffff b7507c55 S a.b:sync\n"
      "u0_a53    1302  66    557232 30044 ffffffff b7507c55 S a.b\n";
  EXPECT_EQ(ParsePid(output, "a.b"), 1302);
  EXPECT_EQ(ParsePid(output, "a.c"), std::nullopt);
}

TEST(ShellOutput, LeavesOutConfigSplits) {
  EXPECT_THAT(ParseApkPaths("package:/data/app/a.config.b-1/base.apk\r\n"
                            "package:/data/app/a/split_config.arm64_v8a.apk\n"
                            "package:/data/app/a/split_maps.apk\n"
                            "package:/data/app/a/split_maps.config.xxhdpi.apk\n"
                            "package:/data/app/a/split_remoteconfig.x.apk\n"),
              ElementsAre("/data/app/a.config.b-1/base.apk", "/data/app/a/split_maps.apk",
                          "/data/app/a/split_remoteconfig.x.apk"));
}

TEST(PackageDump, GivesTheCorpusPermissions) {
  SKIP_WITHOUT_CORPUS();
  EXPECT_EQ(ParsePackageDump(Corpus("shell/package_yelp.txt"), 0).permissions.size(), 8);
  const PackageDump album = ParsePackageDump(Corpus("shell/package_album.txt"), 0);
  EXPECT_THAT(album.permissions,
              ElementsAre(Pair("android.permission.CAMERA", true),
                          Pair("android.permission.READ_EXTERNAL_STORAGE", true),
                          Pair("android.permission.WRITE_EXTERNAL_STORAGE", true)));
  EXPECT_EQ(album.state.application, std::nullopt);
}

TEST(PackageDump, ReadsOneUsersStateOfTheCopyInUse) {
  const std::string output = R"(Packages:
  Package [a.b] (1f):
    install permissions:
      p.INTERNET: granted=true
    User 0: ceDataInode=5 installed=true stopped=false enabled=1 instant=false
      installReason=0
      disabledComponents:
        a.b.Off
      enabledComponents:
        a.b.On$Inner
    User 10: ceDataInode=0 installed=true stopped=true enabled=3 instant=false
      disabledComponents:
        a.b.On$Inner

Hidden system packages:
  Package [a.b] (2e):
    User 0: installed=true enabled=2

Shared users:
  SharedUser [a.shared] (3d):
    User 0:
      gids=[3003]
      runtime permissions:
        p.CAMERA: granted=true, flags=[ USER_SET ]
        p.PHONE: granted=true, flags=[ SYSTEM_FIXED|GRANTED_BY_DEFAULT ]
        p.SMS: granted=false, flags=[ ]
)";
  const PackageDump owner = ParsePackageDump(output, 0);
  EXPECT_EQ(owner.state.application, true);
  EXPECT_THAT(owner.state.components,
              ElementsAre(Pair("a.b.Off", false), Pair("a.b.On$Inner", true)));
  EXPECT_THAT(owner.permissions, ElementsAre(Pair("p.CAMERA", true), Pair("p.SMS", false)));
  const PackageDump guest = ParsePackageDump(output, 10);
  EXPECT_EQ(guest.state.application, false);
  EXPECT_THAT(guest.state.components, ElementsAre(Pair("a.b.On$Inner", false)));
}

TEST(PackageDump, ReadsAndroid5sUnindentedLists) {
  const std::string output = R"(Packages:
  Package [a.b] (1f):
    User 0:  installed=true hidden=false stopped=false notLaunched=false enabled=0
      disabledComponents:
      a.b.Off
      enabledComponents:
      a.b.On
    grantedPermissions:
      p.INTERNET
)";
  EXPECT_THAT(ParsePackageDump(output, 0).state.components,
              ElementsAre(Pair("a.b.Off", false), Pair("a.b.On", true)));
}

TEST(PackageDump, ReadsOnPastALibrarysOverlays) {
  const PackageDump dump = ParsePackageDump(
      "Packages:\n  Package [a.b] (1f):\n    User 0: installed=true enabled=0\n"
      "      \nc.library overlay paths:\n          /product/overlay/A.apk\n"
      "        \nc.library legacy overlay paths:\n        /product/overlay/A.apk\n"
      "      gids=[3003]\n      runtime permissions:\n        p.CAMERA: granted=true\n"
      "      disabledComponents:\n        a.b.Off\n",
      0);
  EXPECT_THAT(dump.permissions, ElementsAre(Pair("p.CAMERA", true)));
  EXPECT_THAT(dump.state.components, ElementsAre(Pair("a.b.Off", false)));
}

TEST(ShellOutput, TellsALockedDarkDisplayFromALitOne) {
  SKIP_WITHOUT_CORPUS();
  const std::string dark = Corpus("shell/activities_shade_focused.txt");
  const std::string lit = Corpus("shell/activities_top_resumed.txt");
  EXPECT_EQ(ParseAwake(dark), false);
  EXPECT_EQ(ParseLocked(dark), true);
  EXPECT_EQ(ParseAwake(lit), true);
  EXPECT_EQ(ParseLocked(lit), false);
  EXPECT_EQ(ParseAwake("  mWakefulness=Dozing\n"), false);
  EXPECT_EQ(ParseAwake(Corpus("shell/activities_gingerbread.txt")), std::nullopt);
}

TEST(ShellOutput, PrefersOverridesToPhysicalValues) {
  EXPECT_EQ(ParseSize("Physical size: 1080x2400\n"), (Size{1080, 2400}));
  EXPECT_EQ(ParseSize("Physical size: 1080x2400\nOverride size: 720x1600\n"), (Size{720, 1600}));
  EXPECT_EQ(ParseDensity("Physical density: 420\nOverride density: 280\n"), 280);
  EXPECT_EQ(ParseSize("Physical size: 99999999999x1"), std::nullopt);
  EXPECT_EQ(ParseSize("Physical size: 1080x2400\nOverride size: 0x9\n"), (Size{1080, 2400}));
  EXPECT_EQ(ParseDensity("Physical density: 999999999\n"), std::nullopt);
}

TEST(ShellOutput, ListsTheAppsOwnActivities) {
  EXPECT_THAT(ParsePackages("package:a.b\npackage:c.d_e\n"), ElementsAre("a.b", "c.d_e"));
  EXPECT_THAT(ParseActivities("priority=0 isDefault=false\na.b/.Main\n", "a.b"),
              Optional(ElementsAre("a.b/a.b.Main")));
  EXPECT_THAT(ParseActivities("a.b/.Main\na.b/c.Other\n", "a.b"),
              Optional(ElementsAre("a.b/a.b.Main", "a.b/c.Other")));
  EXPECT_THAT(ParseActivities("No activities found\n", "a.b"), Optional(ElementsAre()));
  EXPECT_EQ(ParseActivities("android/com.android.internal.app.ResolverActivity\n", "a.b"),
            std::nullopt);
}

TEST(ShellOutput, SeesAFailedStart) {
  EXPECT_THAT(ParseStartError("Starting: Intent { cmp=a.b/.C }\nError type 3\n"
                              "Error: Activity class {a.b/a.b.C} does not exist.\n"),
              Optional(HasSubstr("does not exist")));
  EXPECT_THAT(ParseStartError("java.lang.SecurityException: Permission Denial: starting\n"),
              Optional(HasSubstr("Permission Denial")));
  EXPECT_EQ(ParseStartError("Warning: Activity not started, its current task has been brought\n"),
            std::nullopt);
}

}  // namespace
}  // namespace troop::android
