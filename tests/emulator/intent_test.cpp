#include "emulator/intent.h"

#include <fstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "emulator/scratch_folder.h"
#include "emulator/shell_words.h"
#include "tests/testing/command.h"

namespace troop::testing {
namespace {

using Words = std::vector<std::string>;

std::string Terminated(const Words& words) {
  std::string bytes;
  for (const std::string& word : words) bytes += word + '\0';
  return bytes;
}

std::string AnyText(int seed) {
  const Words pieces = {"'",        "\"",      "\\",    "$",  "$(echo a)",
                        "`echo a`", "${HOME}", "!!",    "\n", " ",
                        "\t",       ";",       "&",     "|",  "*",
                        "~",        "#",       "{a,b}", "-n", "👩‍👩‍👧"};
  const auto piece = rc::gen::oneOf(
      rc::gen::elementOf(pieces),
      rc::gen::map(rc::gen::nonZero<char>(), [](char letter) { return std::string(1, letter); }));
  std::string text;
  for (const std::string& each : rc::gen::container<Words>(piece)(rc::Random(seed), 12).value()) {
    text += each;
  }
  return text;
}

Intent AnyIntent(int seed) {
  Intent intent{.package = "a.b",
                .component = "a.b.Outer$Inner",
                .action = AnyText(100 * seed),
                .data = AnyText(100 * seed + 1)};
  for (int i = 1; i <= 8; ++i) {
    intent.extras.push_back(
        {AnyText(100 * seed + 2 * i), ExtraType::kString, AnyText(100 * seed + 2 * i + 1)});
  }
  return intent;
}

// An `am` that prints its arguments, and an `adb shell` that joins its own with spaces for mksh,
// which is Android's shell.
class ShellTest : public ::testing::TestWithParam<const char*> {
 protected:
  ShellTest() {
    Install("am", R"(printf '%s\0' am "$@")");
    Install("adb", R"(shift; exec mksh -c "$*")");
  }

  std::string Run(const std::string& line) const {
    const std::string path = bin_.path().string() + ":/usr/bin:/bin";
    return RunCommand({GetParam(), "-c", line}, {{"PATH", path}}).out;
  }

 private:
  void Install(const char* name, const char* body) const {
    std::ofstream(bin_.path() / name) << "#!/bin/sh\n" << body << '\n';
    permissions(bin_.path() / name, std::filesystem::perms::owner_all);
  }

  ScratchFolder bin_;
};

TEST_P(ShellTest, PassesAnyTextOnByteForByte) {
  for (int seed = 0; seed < 40; ++seed) {
    const Words words = CommandWords(AnyIntent(seed));
    ASSERT_EQ(Run(ShellLine(words)), Terminated(words)) << seed;
  }
}

TEST_P(ShellTest, APastedCommandSendsTheSameIntent) {
  for (int seed = 0; seed < 40; ++seed) {
    const Intent intent = AnyIntent(seed);
    ASSERT_EQ(Run(AdbCommand(intent)), Terminated(CommandWords(intent))) << AdbCommand(intent);
  }
}

INSTANTIATE_TEST_SUITE_P(Real, ShellTest, ::testing::Values("sh", "bash", "mksh"),
                         [](const auto& shell) { return std::string(shell.param); });

TEST(AdbCommand, QuotesOnlyWhatNeedsIt) {
  const Intent intent{.verb = Intent::Verb::kStartService,
                      .package = "a.b",
                      .component = "a.b.Sync",
                      .extras = {{"id", ExtraType::kInt, "-1"},
                                 {"name", ExtraType::kString, "a b"},
                                 {"none", ExtraType::kNull},
                                 {"empty", ExtraType::kString, ""}}};
  EXPECT_EQ(AdbCommand(intent), R"(adb shell am startservice -n a.b/.Sync --ei id -1 )"
                                R"(--es name "'a b'" --esn none --es empty "''")");
}

TEST(AdbCommand, NamesAClassOfAnotherPackageInFull) {
  EXPECT_EQ(AdbCommand({.package = "a.b", .component = "a.bc.Main"}),
            "adb shell am start -W --activity-clear-task -n a.b/a.bc.Main");
}

TEST(AdbCommand, NamesALinksPackageAsEveryAndroidTakesIt) {
  EXPECT_EQ(AdbCommand({.package = "a.b", .action = "a.VIEW", .data = "app://c"}),
            "adb shell am start -W --activity-clear-task -a a.VIEW -d app://c a.b");
  EXPECT_EQ(AdbCommand({.package = "a.b", .data = "app://c"}),
            "adb shell am start -W --activity-clear-task -p a.b -d app://c");
}

TEST(AdbCommand, SpellsAProvidersRequests) {
  EXPECT_EQ(AdbCommand({.verb = Intent::Verb::kQuery,
                        .data = "content://a/b",
                        .projection = {"x", "y"},
                        .selection = "x=1"}),
            R"(adb shell content query --uri content://a/b --projection x:y --where "'x=1'")");
  EXPECT_EQ(CommandWords({.verb = Intent::Verb::kInsert,
                          .data = "content://a/b",
                          .extras = {{"x", ExtraType::kString, "1:2"}, {"y", ExtraType::kNull}}}),
            (Words{"content", "insert", "--uri", "content://a/b", "--bind", R"(x:s:1\:2)", "--bind",
                   "y:n:"}));
}

}  // namespace
}  // namespace troop::testing
