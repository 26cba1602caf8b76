#include <fmt/core.h>

#include "emulator/sim/guest/commands.h"
#include "emulator/sim/model/tree.h"

namespace troop::sim {
namespace {

// It wants a second of quiet and gives up after ten. Both scale with --settle.
constexpr int kQuietInSettles = 60;
constexpr int kPatienceInQuiets = 10;

// Every failure leaves the old file in place and exits with 0.
int Dump(Job& job, const std::string& path) {
  if (job.phone.activities().hung()) {
    return job.Complain("ERROR: null root node returned by UiTestAutomationBridge.\n", 0);
  }
  const auto xml =
      std::make_shared<const std::string>(UiautomatorTree(job.phone.display().scene()));
  job.phone.Served(job.phone.Captured());
  if (path == "/dev/stdout" || path == "/dev/tty") {
    job.Print(*xml);
  } else {
    job.guest.files.Write(path, {xml});
  }
  return job.Print(fmt::format("UI hierchary dumped to: {}\n", path));
}

void AwaitIdle(Job& job, const std::string& path, Duration delay, Time give_up) {
  job.timers.After(delay, [&job, path, give_up] {
    const Core& core = job.phone.core();
    const Time idle = job.phone.SettledAt() + core.settings.settle * (kQuietInSettles - 1);
    if (idle <= core.clock.now()) return job.Exit(Dump(job, path));
    if (idle > give_up) return job.Exit(job.Complain("ERROR: could not get idle state.\n", 0));
    AwaitIdle(job, path, idle - core.clock.now(), give_up);
  });
}

}  // namespace

Outcome Uiautomator(Job& job) {
  if (job.Next() != "dump") return job.Complain("Usage: uiautomator <subcommand> [options]\n");
  job.Flag("--compressed");
  Core& core = job.phone.core();
  if (!job.guest.automation.expired()) {
    // The exception is uncaught, so the runtime logs a crash and kills the process.
    const int pid = job.phone.activities().NewPid();
    core.log.Write(Buffer::kCrash, {pid, 2000}, 'E', "AndroidRuntime",
                   fmt::format("FATAL EXCEPTION: main\nPID: {}\n{}\n\tat "
                               "android.app.UiAutomation.connect(UiAutomation.java:327)\n",
                               pid, kAlreadyRegistered));
    return job.Complain("Killed \n", 137);
  }
  job.guest.automation = job.held.emplace_back(std::make_shared<char>());
  const Duration quiet = core.settings.settle * kQuietInSettles;
  AwaitIdle(job, job.Last().empty() ? "/sdcard/window_dump.xml" : job.Last(),
            job.phone.activities().hung() ? core.settings.anr_timeout : quiet,
            core.clock.now() + quiet * kPatienceInQuiets);
  return kRunning;
}

}  // namespace troop::sim
