#include "tests/harness/cli/troop_test.h"

namespace troop::testing {
namespace {

class Inspect : public TroopTest {
 protected:
  static nlohmann::json Facts(const std::string& what, const std::filesystem::path& file) {
    const CommandResult result = Troop({"inspect", what, file, "--json"});
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out);
  }

  static nlohmann::json Expected(const std::string& folder) {
    return nlohmann::json::parse(ReadFile(CorpusPath(folder) / "expected.json"))["files"];
  }
};

TEST_F(Inspect, GivesTheCorpusValuesForScreens) {
  SKIP_WITHOUT_CORPUS();
  const nlohmann::json files = Expected("hierarchy");
  ASSERT_FALSE(files.empty());
  for (const auto& [name, expected] : files.items()) {
    const nlohmann::json facts = Facts("screen", CorpusPath("hierarchy") / name);
    for (const auto& [key, value] : expected.items()) {
      if (key == "quirks") continue;
      EXPECT_EQ(facts.at(key), value) << name << ' ' << key;
    }
  }
}

TEST_F(Inspect, GivesTheCorpusValuesForLogs) {
  SKIP_WITHOUT_CORPUS();
  const nlohmann::json files = Expected("logcat");
  ASSERT_FALSE(files.empty());
  for (const auto& [name, expected] : files.items()) {
    nlohmann::json crashes = Facts("log", CorpusPath("logcat") / name)["crashes"];
    for (nlohmann::json& crash : crashes) crash.erase("title");
    EXPECT_EQ(crashes, expected["crashes"]) << name;
  }
}

TEST_F(Inspect, ReadsADumpAsWindowsSavesIt) {
  const std::string xml =
      "<?xml version='1.0' encoding='UTF-8'?>\r\n<hierarchy><node text='Go' clickable='true' "
      "package='p' bounds='[0,0][400,800]'/></hierarchy>\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char ascii : xml) utf16 += {ascii, '\0'};
  const nlohmann::json plain = Facts("screen", Write("plain.xml", xml));
  EXPECT_EQ(plain["targets"][0]["xpath"], "//*[@text='Go']");
  EXPECT_EQ(Facts("screen", Write("marked.xml", "\xef\xbb\xbf" + xml)), plain);
  EXPECT_EQ(Facts("screen", Write("wide.xml", utf16)), plain);
}

TEST_F(Inspect, NamesAFileThatItCannotUse) {
  ExpectRefusal(Troop({"inspect", "log", Scratch("absent")}), 2, "absent: No such file");
  ExpectRefusal(Troop({"inspect", "log", Scratch("")}), 2, "Is a directory");
  ExpectRefusal(Troop({"inspect", "log", BuiltProgram("troop-sim")}), 2, "is not text");
  ExpectRefusal(Troop({"inspect", "screen", Write("a.xml", "ERROR: null root node")}), 2,
                "a.xml: not a screen dump");
}

}  // namespace
}  // namespace troop::testing
