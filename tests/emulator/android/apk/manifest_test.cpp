// Android's rules, on small APKs that aapt builds.

#include <gmock/gmock.h>

#include "emulator/error.h"
#include "tests/emulator/android/apk/workshop.h"

namespace troop::android {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using ApkManifest = Workshop;
using enum Pattern::Kind;

std::vector<std::string> WithinReach(const Surface& surface) {
  std::vector<std::string> names;
  for (const Component& component : surface.components) {
    if (component.barrier.empty()) names.push_back(component.name.substr(4));
  }
  return names;
}

TEST_F(ApkManifest, ExportsWhatHasAFilterUnlessToldOtherwise) {
  const Surface surface = Read(R"(<uses-sdk a:minSdkVersion="21"/><application>
    <activity a:name="Bare"/>
    <activity a:name=".Said" a:exported="true"/>
    <service a:name="a.b.Filtered"><intent-filter><action a:name="x"/></intent-filter></service>
    <receiver a:name="Denied" a:exported="false">
      <intent-filter><action a:name="x"/></intent-filter></receiver>
    <receiver a:name="NoAction"><intent-filter/></receiver>
    <activity-alias a:name="Alias" a:targetActivity=".Said"/>
    <service a:name="Single" a:exported="true" a:singleUser="true"/>
    <provider a:name="Provider" a:authorities="p"/></application>)");
  EXPECT_THAT(WithinReach(surface), ElementsAre("Said", "Filtered"));
  EXPECT_FALSE(Named(surface, "Said").exported_implicitly);
  EXPECT_TRUE(Named(surface, "Filtered").exported_implicitly);
  EXPECT_EQ(Named(surface, "Bare").barrier, "not exported");
  EXPECT_EQ(Named(surface, "Alias").target, "a.b.Said");
  EXPECT_EQ(surface.target_sdk, 21);
}

TEST_F(ApkManifest, ExportsTheProvidersOfOldApps) {
  const Surface surface = Read(R"(<uses-sdk a:targetSdkVersion="16"/>
    <application><provider a:name="P" a:authorities="one;two"/></application>)");
  EXPECT_THAT(WithinReach(surface), ElementsAre("P"));
  EXPECT_TRUE(Named(surface, "P").exported_implicitly);
  EXPECT_THAT(Named(surface, "P").authorities, ElementsAre("one", "two"));
}

TEST_F(ApkManifest, UsesOnlyPermissionsThatTheShellAndAnyAppCanHold) {
  const Surface surface = Read(R"(
    <permission a:name="a.b.OPEN" a:protectionLevel="dangerous"/>
    <permission a:name="a.b.OURS" a:protectionLevel="signature|privileged"/>
    <application a:permission="a.b.OURS">
      <activity a:name="Inherits" a:exported="true"/>
      <activity-alias a:name="Alias" a:targetActivity="Inherits" a:exported="true"/>
      <service a:name="Open" a:exported="true" a:permission="a.b.OPEN"/>
      <service a:name="Net" a:exported="true" a:permission="android.permission.INTERNET"/>
      <receiver a:name="Dump" a:exported="true" a:permission="android.permission.DUMP"/>
    </application>)");
  EXPECT_THAT(WithinReach(surface), ElementsAre("Alias", "Net"));
  EXPECT_EQ(Named(surface, "Inherits").permission, "a.b.OURS");
  EXPECT_THAT(Named(surface, "Inherits").barrier, HasSubstr("same signature"));
  EXPECT_THAT(Named(surface, "Open").barrier, HasSubstr("any app may request it"));
  EXPECT_THAT(Named(surface, "Dump").barrier, HasSubstr("android.permission.DUMP"));
}

TEST_F(ApkManifest, JudgesAProvidersReadsWritesAndPathsApart) {
  const Surface surface = Read(R"(<application>
    <provider a:name="Read" a:authorities="r" a:writePermission="x.W">
      <path-permission a:pathPrefix="/debug" a:readPermission="android.permission.DUMP"/>
    </provider>
    <provider a:name="Write" a:authorities="w" a:permission="x.P"
              a:writePermission="android.permission.CAMERA"/>
    <provider a:name="Paths" a:authorities="p" a:permission="x.P">
      <path-permission a:pathPrefix="/open" a:readPermission="android.permission.INTERNET"/>
      <path-permission a:path="/shut" a:permission="x.Q"/>
      <path-permission a:path="/written" a:writePermission="android.permission.INTERNET"/>
    </provider>
    <provider a:name="Private" a:authorities="q" a:exported="false">
      <path-permission a:path="/open" a:permission="android.permission.INTERNET"/>
    </provider></application>)");
  EXPECT_THAT(WithinReach(surface), ElementsAre("Read", "Paths"));
  EXPECT_THAT(Named(surface, "Read").write_barrier, HasSubstr("x.W"));
  EXPECT_THAT(Named(surface, "Read").closed_paths, ElementsAre(Pattern{kPrefix, "/debug"}));
  EXPECT_THAT(Named(surface, "Write").write_barrier, IsEmpty());
  EXPECT_THAT(Named(surface, "Paths").open_paths, ElementsAre(Pattern{kPrefix, "/open"}));
  EXPECT_THAT(Named(surface, "Paths").write_barrier, HasSubstr("x.P"));
}

TEST_F(ApkManifest, LetsTheDeviceOverrideWhatIsEnabled) {
  const std::string launches = R"(<intent-filter><action a:name="android.intent.action.MAIN"/>
    <category a:name="android.intent.category.LAUNCHER"/></intent-filter>)";
  const std::string body = R"(<application><activity a:name="Off" a:enabled="false">)" + launches +
                           R"(</activity><activity-alias a:name="On" a:targetActivity="Off">)" +
                           launches + "</activity-alias></application>";
  EXPECT_THAT(WithinReach(Read(body)), ElementsAre("On"));
  EXPECT_EQ(Read(body).launcher, "a.b.On");
  EXPECT_EQ(Read(R"(<application><activity a:name="leakcanary.Leaks">)" + launches +
                 "</activity></application>")
                .launcher,
            "");

  const Surface swapped = Read(body, {.components = {{"a.b.Off", true}, {"a.b.On", false}}});
  EXPECT_THAT(WithinReach(swapped), ElementsAre("Off"));
  EXPECT_EQ(swapped.launcher, "a.b.Off");
  EXPECT_THAT(WithinReach(Read(body, {.application = false})), IsEmpty());
}

TEST_F(ApkManifest, PoolsAFiltersData) {
  const Surface surface = Read(R"(<application><activity a:name="A"><intent-filter>
    <action a:name="view"/><category a:name="browsable"/>
    <data a:scheme="https" a:host="*.example.com" a:port="8443" a:path="/é😀"/>
    <data a:scheme="https" a:port="1" a:pathPattern="/.*\\.pdf" a:mimeType="text/*"/>
    <data a:scheme="tel" a:sspPrefix="+1"/></intent-filter></activity></application>)");
  const IntentFilter& filter = Named(surface, "A").filters.at(0);
  EXPECT_THAT(filter.actions, ElementsAre("view"));
  EXPECT_THAT(filter.categories, ElementsAre("browsable"));
  EXPECT_THAT(filter.schemes, ElementsAre("https", "tel"));
  EXPECT_THAT(filter.authorities, ElementsAre(IntentFilter::Authority{"*.example.com", "8443"}));
  EXPECT_THAT(filter.paths, ElementsAre(Pattern{kLiteral, "/é😀"}, Pattern{kGlob, "/.*\\.pdf"}));
  EXPECT_THAT(filter.scheme_specific_parts, ElementsAre(Pattern{kPrefix, "+1"}));
  EXPECT_THAT(filter.mime_types, ElementsAre("text/*"));
}

TEST_F(ApkManifest, ResolvesResourcesForTheApiLevel) {
  const auto apk = Zip(Compile(
      Manifest(R"(<application><activity a:name="A" a:enabled="@bool/on" a:exported="@bool/same">
        <intent-filter><action a:name="x"/><data a:scheme="@string/scheme"/></intent-filter>
        </activity></application>)"),
      {{"values", R"(<bool name="on">false</bool><bool name="same">@bool/on</bool>
                     <string name="scheme">app</string>)"},
       {"values-v26", R"(<bool name="on">true</bool>)"},
       {"values-v28", R"(<bool name="on">false</bool>)"},
       {"values-land", R"(<bool name="on">true</bool>)"}}));
  for (const auto& [api_level, on] : {std::pair{25, false}, {26, true}, {27, true}, {0, false}}) {
    const Surface surface = ReadSurface({.files = {apk}, .state = {.api_level = api_level}});
    EXPECT_EQ(Named(surface, "A").enabled, on) << api_level;
    EXPECT_EQ(Named(surface, "A").exported, on) << api_level;
    EXPECT_THAT(Named(surface, "A").filters.at(0).schemes, ElementsAre("app"));
  }
}

TEST_F(ApkManifest, CountsElementsOnlyInTheirPlace) {
  const Surface surface = Read(R"(<queries><provider a:name="Asked" a:authorities="p"/></queries>
    <application><activity a:name="A"><service a:name="Nested"/>
      <meta-data a:name="m"><intent-filter><action a:name="x"/></intent-filter></meta-data>
    </activity></application><receiver a:name="Outside"/>)");
  ASSERT_EQ(surface.components.size(), 1);
  EXPECT_THAT(Named(surface, "A").filters, IsEmpty());
}

TEST_F(ApkManifest, KnowsAttributesWhoseNamesAreGone) {
  Entries entries =
      Compile(Manifest(R"(<application><service a:name="S" a:exported="true"/></application>)"));
  std::string& xml = entries["AndroidManifest.xml"];
  const std::string name("e\0x\0p\0o\0r\0t\0e\0d", 15);
  xml.replace(xml.find(name), name.size(), name.size(), '\0');
  EXPECT_THAT(WithinReach(ReadSurface({.files = {Zip(entries)}})), ElementsAre("S"));
}

TEST_F(ApkManifest, JoinsTheSplitsOfOneApp) {
  const auto part = [&](const std::string& name, const std::string& attributes) {
    return Zip(Compile(Manifest(
        R"(<application><service a:exported="true" a:name=")" + name + R"("/></application>)",
        attributes)));
  };
  const auto base = part("Base", "");
  const auto feature = part("Feature", R"(split="feature")");
  const auto config = Zip(Compile(Manifest("", R"(split="config.de")")));
  EXPECT_THAT(WithinReach(ReadSurface({.files = {feature, config, base}, .read_code = true})),
              ElementsAre("Base", "Feature"));

  const auto expect_refusal = [](const ApkQuery& query, const char* words) {
    EXPECT_THAT([&] { ReadSurface(query); }, ThrowsMessage<BadInput>(HasSubstr(words)));
  };
  expect_refusal({.files = {feature}}, "name its base APK too");
  expect_refusal({.files = {base, feature, feature}}, "same part");
  expect_refusal({.files = {base, Zip(Compile(R"(<manifest package="c.d"/>)"))}}, "holds c.d");
}

}  // namespace
}  // namespace troop::android
