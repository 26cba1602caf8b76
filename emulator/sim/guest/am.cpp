#include <fmt/core.h>

#include "emulator/sim/guest/commands.h"
#include "emulator/sim/guest/intent.h"
#include "emulator/sim/model/reports.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;
using Launch = ActivityManager::Launch;

// Android 14 exits with 0 even so.
int ReportUnresolved(Job& job, const Intent& intent, bool waiting) {
  const std::string error =
      intent.activity.empty()
          ? fmt::format("Error: Activity not started, unable to resolve {}\n", intent.ToString())
          : fmt::format("Error type 3\nError: Activity class {{{}/{}}} does not exist.\n",
                        intent.package, intent.activity);
  return waiting ? job.Print(error) : job.Complain(error, 0);
}

// -W returns at the first frame, while the app's splash screen still shows.
void AwaitFirstFrame(Job& job, const Manifest& app, Launch launch) {
  const bool cold = launch == Launch::kCold;
  const Duration time = job.phone.core().settings.launch_time / (cold ? 2 : 10);
  const std::string report = fmt::format(
      "Status: ok\nLaunchState: {}\nActivity: {}\nTotalTime: {}\nWaitTime: {}\nComplete\n",
      cold ? "COLD" : (launch == Launch::kHot ? "HOT" : "UNKNOWN (0)"),
      ShortComponent(app.package, app.launcher), time / 1ms, time / 1ms + 2);
  job.timers.After(time, [&job, report] { job.Exit(job.Print(report)); });
}

Outcome Start(Job& job) {
  const bool waiting = job.Flag("-W");
  const bool stop_first = job.Flag("-S");
  const Intent intent(job);
  const Manifest* app = intent.Resolve(job.phone);
  if (app != nullptr && stop_first) {
    job.Print(fmt::format("Stopping: {}\n", app->package));
    job.phone.activities().ForceStop(app->package);
  }
  job.Print(fmt::format("Starting: {}\n", intent.ToString()));
  if (app == nullptr) return ReportUnresolved(job, intent, waiting);

  const Launch launch = job.phone.activities().Start(app->package);
  if (launch != Launch::kCold) {
    const std::string warning =
        fmt::format("Warning: Activity not started, {}\n",
                    launch == Launch::kHot
                        ? "its current task has been brought to the front"
                        : "intent has been delivered to currently running top-most instance.");
    waiting ? job.Print(warning) : job.Complain(warning);
  }
  if (!waiting) return 0;
  AwaitFirstFrame(job, *app, launch);
  return kRunning;
}

}  // namespace

Outcome Am(Job& job) {
  const std::string verb = job.Next();
  if (verb == "start" || verb == "start-activity") return Start(job);
  if (verb != "force-stop") return job.Complain(fmt::format("Unknown command: {}\n", verb), 255);
  ActivityManager& activities = job.phone.activities();
  if (activities.packages().contains(job.Last())) activities.ForceStop(job.Last());
  return 0;
}

}  // namespace troop::sim
