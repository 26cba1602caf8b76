#include <algorithm>
#include <csignal>

#include <gmock/gmock.h>

#include "emulator/android/console.h"
#include "emulator/android/discovery.h"
#include "emulator/android/shell_output.h"
#include "emulator/patience.h"
#include "emulator/silence.h"
#include "tests/emulator/android/rig.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Recovery : public ::testing::Test {
 protected:
  Recovery() { rig_.Reset(); }

  void Cue(const std::string& words) {
    Console(*ConsolePort(rig_.device->info().serial), rig_.target.host.console_token)
        .Run("cue " + words);
  }

  void Kill(const std::string& process) {
    std::string pid;
    const auto runs = [&] { return !(pid = rig_.adb().Shell({"pidof", process}).output).empty(); };
    ASSERT_TRUE(WaitFor(runs, 60s));
    pid.pop_back();
    rig_.adb().Sample({"su", "root", "kill", "-9", pid}, 30s);
  }

  void Signal(int signal) const { kill(rig_.simulation->pids()[0], signal); }

  // Every fault so far. The log keeps its order, so one more crash shows that none is on its way.
  std::vector<std::string> Faults() {
    rig_.Reset();
    Cue("crash last");
    std::vector<std::string> names;
    rig_.Await([&] {
      names.clear();
      for (const Fault& fault : rig_.heard.faults) {
        const std::optional<StackFrame> top = fault.TopAppFrame();
        names.push_back(top ? top->function.substr(top->function.rfind('.') + 1)
                            : std::string(Name(fault.kind)) + (fault.doubt.empty() ? "" : "?"));
      }
      return !names.empty() && names.back() == "last";
    });
    names.pop_back();
    return names;
  }

  static std::size_t Count(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  }

  Rig rig_{{"--reboot-time", "400"}};
};

TEST_F(Recovery, ACrashWhileTheAdbServerIsDownIsToldOnce) {
  Cue("crash before");
  rig_.Reset();
  const int server = rig_.simulation->pids()[1];
  kill(server, SIGSTOP);
  Cue("crash unseen");
  kill(server, SIGKILL);

  EXPECT_THAT(Faults(), ElementsAre("before", "unseen"));
  EXPECT_THAT(rig_.heard.degradations, Contains("no agent"));
}

TEST_F(Recovery, ACrashJustBeforeARenewalIsToldOnce) {
  for (const std::string name : {"first", "second"}) {
    Cue("crash " + name);
    rig_.Reset(ResetKind::kRenew);
  }
  EXPECT_THAT(Faults(), ElementsAre("first", "second"));
}

TEST_F(Recovery, AFrozenDeviceIsLostAndTheAnrOfItsThawIsDoubted) {
  Signal(SIGSTOP);
  const std::string loss = rig_.AwaitLoss();
  Signal(SIGCONT);
  Cue("anr");

  EXPECT_THAT(loss, HasSubstr("frozen"));
  EXPECT_THAT(rig_.heard.degradations, Contains(kSilence));
  rig_.Await([&] { return !rig_.heard.faults.empty(); });
  rig_.Reset(ResetKind::kRenew);
  EXPECT_THAT(Faults(), ElementsAre("anr?"));
}

TEST_F(Recovery, ARebootLosesTheDeviceAndIsNoFault) {
  EXPECT_THROW(rig_.adb().Shell({"reboot"}), std::runtime_error);
  rig_.AwaitLoss();
  rig_.Reset(ResetKind::kRenew);
  EXPECT_THAT(Faults(), ElementsAre());
}

TEST_F(Recovery, TheSystemsDeathLosesTheDeviceAndIsNoFault) {
  Kill("system_server");
  EXPECT_THAT(rig_.AwaitLoss(), HasSubstr("system_server"));
  rig_.Reset(ResetKind::kRenew);
  EXPECT_THAT(Faults(), ElementsAre());
}

TEST_F(Recovery, ALowMemoryKillIsNoFaultButAnyOtherIs) {
  for (const char* cue : {"low-memory", "low-memory old"}) {
    Cue(cue);
    rig_.Reset(ResetKind::kResume);
  }
  Kill("dev.troop.demo");
  rig_.Await([&] { return !rig_.heard.faults.empty(); });
  EXPECT_THAT(Faults(), ElementsAre("death"));
}

TEST_F(Recovery, TheKernelsLowMemoryKillIsOnlySuspected) {
  Cue("low-memory kernel");
  rig_.Await([&] { return !rig_.heard.faults.empty(); });
  EXPECT_THAT(rig_.heard.faults.front().doubt, HasSubstr("out of memory"));
}

TEST_F(Recovery, AnAgentThatKeepsDyingGivesWayToDumpsAndThenComesBack) {
  for (int deaths = 0; deaths < 4; ++deaths) {
    rig_.Find("//node[@window-type]");
    rig_.heard.degradations.clear();
    Kill("app_process");
    rig_.Await([&] { return std::ranges::count(rig_.heard.degradations, "no agent") > 0; });
  }
  rig_.Find("//node[@window-type]");

  // Once at its death, and once more for the fallback.
  EXPECT_GE(std::ranges::count(rig_.heard.degradations, "no agent"), 2);
  EXPECT_THAT(rig_.heard.degradations, Contains(""));
  EXPECT_THAT(Faults(), ElementsAre());
}

TEST_F(Recovery, RenewalsLeakNoDescriptorsOrThreads) {
  const auto held = [] { return Count("/proc/self/fd") + Count("/proc/self/task"); };
  rig_.Reset(ResetKind::kRenew);
  const std::size_t before = held();
  constexpr int kRenewals = 12;
  for (int i = 0; i < kRenewals; ++i) rig_.Reset(ResetKind::kRenew);
  // gRPC keeps a pool of threads, and closes its sockets a little later.
  EXPECT_TRUE(WaitFor([&] { return held() < before + kRenewals / 2; }, 30s)) << held() - before;
}

}  // namespace
}  // namespace troop::android
