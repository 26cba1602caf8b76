#include "emulator/child_process.h"

#include <csignal>
#include <fstream>
#include <thread>

#include <gtest/gtest.h>

#include "emulator/patience.h"
#include "emulator/scratch_folder.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

class ChildProcessTest : public ::testing::Test {
 protected:
  // The script's $0 is file().
  ChildProcess::Options Script(const std::string& text) const {
    return {.command = {"/bin/sh", "-c", text, file()}};
  }

  std::filesystem::path file() const { return folder_.path() / "pid"; }

  int AwaitPid() const {
    int pid = 0;
    WaitFor([&] { return static_cast<bool>(std::ifstream(file()) >> pid); }, 60s);
    return pid;
  }

  static int AwaitExit(const ChildProcess& child) {
    WaitFor([&] { return child.ExitStatus().has_value(); }, 60s);
    return child.ExitStatus().value_or(-1);
  }

 private:
  const ScratchFolder folder_;
};

TEST_F(ChildProcessTest, TellsHowItEnded) {
  EXPECT_EQ(AwaitExit(ChildProcess(Script("exit 7"))), 7);
  EXPECT_EQ(AwaitExit(ChildProcess(Script("kill -9 $$"))), 128 + SIGKILL);
  EXPECT_EQ(AwaitExit(ChildProcess({.command = {file()}})), 127);
}

TEST_F(ChildProcessTest, OutlivesTheThreadThatStartedIt) {
  std::optional<ChildProcess> child;
  std::thread([&] {
    child.emplace(Script(R"(until [ -e "$0" ]; do sleep 0.01; done; exit 7)"));
  }).join();
  std::ofstream(file()) << "go";
  EXPECT_EQ(AwaitExit(*child), 7);
}

TEST_F(ChildProcessTest, TakesItsDaemonsWithIt) {
  std::optional<ChildProcess> child;
  child.emplace(Script(R"(setsid sh -c 'trap "" TERM; sleep 600 & echo $! >"$0"; wait' "$0" &)"));
  const int daemon = AwaitPid();
  ASSERT_GT(daemon, 0);
  ASSERT_EQ(AwaitExit(*child), 0);
  EXPECT_EQ(kill(daemon, 0), 0);
  child.reset();
  EXPECT_NE(kill(daemon, 0), 0);
}

TEST_F(ChildProcessTest, EndsEvenIfFrozen) {
  const ChildProcess child(Script("exec sleep 600"));
  kill(child.pid(), SIGSTOP);
  child.Stop();
  EXPECT_EQ(AwaitExit(child), 128 + SIGTERM);
}

}  // namespace
}  // namespace troop
