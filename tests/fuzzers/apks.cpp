// APKs, their parts, and the intents that are planned from them.

#include <cstdint>
#include <cstring>

#include <libdeflate.h>

#include "emulator/android/apk/archive.h"
#include "emulator/error.h"
#include "emulator/text.h"
#include "fuzz/intents/attempt.h"
#include "fuzz/intents/samples.h"
#include "tests/emulator/android/apk/workshop.h"
#include "tests/fuzzers/target.h"
#include "tests/testing/resources.h"

namespace troop::fuzzers {
namespace {

using namespace android;

constexpr auto kDex = "classes.dex";
constexpr auto kResources = "resources.arsc";
constexpr auto kDemos = "emulator/sim/apps/apk";

// Its components are the classes of the samples, and it needs its resources.
constexpr auto kApplication = R"(
  <uses-sdk a:minSdkVersion="21" a:targetSdkVersion="30"/>
  <permission a:name="a.b.P" a:protectionLevel="signature"/>
  <application a:enabled="@bool/on">
    <activity a:name=".Types" a:exported="@bool/on"/>
    <activity a:name=".Helped" a:permission="@string/word"/>
    <activity a:name=".Noisy"/>
    <activity a:name=".Paths"><intent-filter>
      <action a:name="android.intent.action.VIEW"/>
      <data a:scheme="@string/word" a:host="*.b" a:port="8" a:pathPattern="/.*" a:mimeType="a/*"/>
    </intent-filter></activity>
    <activity-alias a:name=".Alias" a:targetActivity=".Paths" a:exported="true"/>
    <provider a:name=".Notes" a:authorities="a;b" a:exported="true" a:writePermission="a.b.P">
      <path-permission a:pathPrefix="/a" a:readPermission="a.b.P"/>
    </provider>
  </application>)";

class Parts : public Workshop {
 public:
  static Parts& Get() {
    static Parts parts;
    return parts;
  }

  using Workshop::CompileSamples;

  const std::string& Usual(const std::string& name) const { return usual_.at(name); }

  // The archive's checksums would stop nearly every change to a part, so it is zipped anew.
  std::filesystem::path ZipWith(const std::string& name, const std::string& bytes) {
    Entries entries = usual_;
    entries[name] = bytes;
    if (!last_.empty()) remove(last_);
    return last_ = Zip(entries, /*deflate=*/false);
  }

 private:
  void TestBody() override {}

  const Entries usual_ =
      Compile(Manifest(kApplication),
              {{"values", R"(<bool name="on">false</bool><string name="word">app</string>)"},
               {"values-v26", R"(<bool name="on">@bool/yes</bool><bool name="yes">true</bool>)"}});
  std::filesystem::path last_;
};

void Read(const std::filesystem::path& apk) {
  Surface surface;
  Accepts<BadInput>([&] { surface = ReadSurface({.files = {apk}, .read_code = true}); });
  for (const Component& component : surface.components) {
    RequireUtf8(AdbCommand(NullIntent(surface, component)) + component.barrier);
    for (const KnownExtra& extra : component.extras) RequireUtf8(extra.key);
    for (const std::string& key : component.query_parameters) RequireUtf8(key);
    for (const std::string& path : component.uri_paths) RequireUtf8(path);
  }
}

Target PartTarget(std::string name, const char* entry) {
  return {std::move(name),
          [=](const std::string& input) { Read(Parts::Get().ZipWith(entry, input)); },
          [=] {
            Inputs seeds = {Parts::Get().Usual(entry)};
            const Archive demo(testing::SourcePath(kDemos) / "demo.apk");
            if (demo.SizeOf(entry)) seeds.emplace_back(demo.Unpack(entry, 1 << 20).view());
            return seeds;
          }};
}

void Dex(const std::string& input) {
  constexpr std::size_t kChecksumAt = 8;
  constexpr std::size_t kSummedFrom = 12;
  constexpr std::size_t kSizeAt = 32;
  std::string dex = input;
  dex.resize(std::max(dex.size(), kSizeAt + 4));
  const auto put = [&](std::size_t at, std::uint32_t number) { std::memcpy(&dex[at], &number, 4); };
  put(kSizeAt, dex.size());
  put(kChecksumAt, libdeflate_adler32(1, &dex[kSummedFrom], dex.size() - kSummedFrom));
  Read(Parts::Get().ZipWith(kDex, dex));
}

// A line each for a pattern's kind and text, a scheme, a host, a MIME type and a provider's path.
void Filter(const std::string& input) {
  const Inputs lines = Split(ValidUtf8(input.c_str()), '\n', 6);
  const Pattern pattern{static_cast<Pattern::Kind>(lines[0].size() % 5), lines[1]};
  Matches(pattern, SampleOf(pattern));
  IntentFilter filter{.schemes = {lines[2]}, .mime_types = {lines[4]}};
  if (!lines[3].empty()) filter.authorities = {{lines[3]}};
  (lines[3].empty() ? filter.scheme_specific_parts : filter.paths) = {pattern};
  Surface surface{.package = "a.b"};
  surface.components = {{.name = "a.b.C", .filters = {filter}, .query_parameters = {lines[5]}},
                        {.kind = Component::Kind::kProvider,
                         .name = "a.b.P",
                         .authorities = {lines[3]},
                         .uri_paths = {lines[5]}}};
  Component& provider = surface.components.back();
  (lines[2].empty() ? provider.open_paths : provider.closed_paths) = {pattern};
  for (const Attempt& attempt : PlanAttempts(surface, true)) RequireUtf8(attempt.make().data);
}

Inputs Filters() {
  return {"\n/a b\nhttps\n*.a.b\nimage/*\nnotes/#", "1\n/é\n\na.b\n*/*\n*/x", "12\n.pdf\ntel",
          "123\n/a.*b\\.c*\napp\nb", "1234\n/[a-z\\]]+/[^0]{2,3}.*\napp\nb"};
}

}  // namespace

Targets ApkTargets() {
  return {{"apk", [](const std::string& input) { Read(Stored("app.apk", input)); },
           [] { return WithFiles({}, testing::SourcePath(kDemos), ".apk"); }},
          PartTarget("manifest", Archive::kManifest),
          PartTarget("resources", kResources),
          {"dex", Dex, [] { return Inputs{Parts::Get().CompileSamples().at(kDex)}; }},
          {"intent-filter", Filter, Filters}};
}

}  // namespace troop::fuzzers
