#include <filesystem>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "emulator/scratch_folder.h"
#include "tests/testing/command.h"
#include "tests/testing/resources.h"

namespace troop::testing {
namespace {

constexpr const char* kJunit = "maven/junit-4.13.2.jar";
constexpr const char* kHamcrest = "maven/hamcrest-core-1.3.jar";
constexpr const char* kLinkScript = "tests/emulator/android/agent/link/link.sh";

::testing::AssertionResult Succeeds(const std::vector<std::string>& command) {
  const CommandResult result = RunCommand(command);
  return ::testing::AssertionResult(result.status == 0) << result.out << result.err;
}

std::vector<std::filesystem::path> JavaFiles(std::string_view folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& file : std::filesystem::directory_iterator(SourcePath(folder))) {
    if (file.path().extension() == ".java") files.push_back(file);
  }
  return files;
}

TEST(Agent, CommittedDexMatchesItsSource) {
  SKIP_WITHOUT_DOWNLOAD("maven/dalvik-dx-16.0.1.jar");
  EXPECT_TRUE(Succeeds({SourcePath("emulator/android/agent/build.sh"), "check"}));
}

// The oldest, a middle one and the newest. `./dev link-agent` takes them all.
TEST(Agent, LinksOnThreeAndroids) {
  SKIP_WITHOUT_DOWNLOAD("frameworks");
  EXPECT_TRUE(Succeeds({SourcePath(kLinkScript), "check"}));
}

TEST(Agent, LinkCheckFindsEachKindOfBreak) {
  SKIP_WITHOUT_DOWNLOAD("frameworks");
  EXPECT_TRUE(Succeeds({SourcePath(kLinkScript), "test"}));
}

// With no Android jar in sight, which also proves that the core needs none.
TEST(Agent, CorePassesItsJavaTests) {
  SKIP_WITHOUT_DOWNLOAD(kJunit);
  const ScratchFolder classes;
  const std::string class_path = classes.path().string() + ":" + DownloadPath(kJunit).string() +
                                 ":" + DownloadPath(kHamcrest).string();
  std::vector<std::string> compile = {"javac", "-encoding", "UTF-8", "-Xlint:all",  "-Werror",
                                      "-cp",   class_path,  "-d",    classes.path()};
  std::vector<std::string> run = {"java", "-cp", class_path, "org.junit.runner.JUnitCore"};
  for (const auto& file : JavaFiles("emulator/android/agent/core")) compile.push_back(file);
  for (const auto& file : JavaFiles("tests/emulator/android/agent")) {
    compile.push_back(file);
    run.push_back("dev.troop.agent." + file.stem().string());
  }
  ASSERT_TRUE(Succeeds(compile));
  EXPECT_TRUE(Succeeds(run));
}

}  // namespace
}  // namespace troop::testing
