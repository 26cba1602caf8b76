#include "emulator/android/checkup/clinic.h"

#include <utility>

#include <fmt/format.h>

#include "emulator/android/apps.h"
#include "emulator/android/checkup/dumps.h"
#include "emulator/android/checkup/examinee.h"
#include "emulator/android/checkup/probes.h"
#include "emulator/android/shell_output.h"
#include "emulator/device_checks.h"
#include "emulator/patience.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;

constexpr auto kBootPatience = 15min;  // the launcher gives up sooner, and says why
constexpr auto kRestart = "Restart the device, and see that `adb devices` lists it as \"device\".";
constexpr auto kInputFix =
    "Restart the device; on a phone, allow input over adb in its developer options.";

// One device's checks, in order. Each is skipped only for the lack of what it needs.
class Examination {
 public:
  Examination(Examinee& examinee, Interview& interview, Checkup& checkup)
      : device_(examinee), interview_(interview), checkup_(checkup) {}

  void Run() {
    if (!checkup_.Run("adb shell", kRestart, [&] { return CheckShell(); })) return;
    Step("build", {}, kRestart, [&] { return CheckBuild(device_.adb()); });
    Step("logcat", {}, "Set \"Logger buffer sizes\" in the developer options to 1M, and restart.",
         [&] { return CheckLog(device_.adb()); });
    const Need hardware = StartHardware();
    const Need agent = StartAgent();
    Step("app", {{!package().empty(), "none was named with -p or --apk"}},
         "Name an installed app with -p, or its file with --apk.", [&] { return OpenApp(agent); });
    const Need tree = {Step("screen", {agent}, "Close the app in front, which may be frozen.",
                            [&] { return ReadScreen(); }),
                       agent.met ? "it needs the screen" : agent.lack};
    const Need awake = {awake_, "the screen is off or locked"};
    CheckInput(hardware, tree, awake);
    Step("frames", {hardware},
         "Run with --no-video, or start an emulator with -gpu swiftshader_indirect.",
         [&] { return AwaitFrames(); });
    if (covered_another_ && answering_) Ask({"input", "keyevent", "KEYCODE_HOME"});
  }

 private:
  struct Need {
    bool met;
    const char* lack;
  };

  const std::string& package() const { return device_.target().package; }

  // After a failure it makes sure of the device, so that a frozen one is waited for only once.
  bool Step(const char* name, std::vector<Need> needs, std::string_view fix,
            const Checkup::Test& test) {
    needs.insert(needs.begin(), {answering_, "the device has stopped answering"});
    const auto unmet = std::ranges::find(needs, false, &Need::met);
    if (unmet != needs.end()) {
      checkup_.Skip(name, unmet->lack);
      return false;
    }
    if (checkup_.Run(name, fix, test)) return true;
    if (checkup_.checks().back().status == Diagnosis::Status::kFailed) answering_ = Ask({"echo"});
    return false;
  }

  bool Ask(const std::vector<std::string>& words) const {
    try {
      device_.adb().Shell(words, interview_.patience());
      return true;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  Diagnosis CheckShell() {
    device_.ConnectAdb();
    const ShellResult user = device_.adb().Shell({"id"}, interview_.patience());
    if (user.output.find("uid=0(") == std::string::npos) return Diagnosis::Ok("as the shell user");
    return Diagnosis::Warning("as root, which passes the checks that guard an app's components",
                              "Run `adb unroot` before sending intents.");
  }

  Need StartHardware() {
    const bool grpc = device_.hardware().controls() != nullptr;
    const auto connect = [&] {
      connected_ = Interview::Clock::now();
      device_.ConnectHardware();
      return Diagnosis::Ok(grpc ? "troop is let in" : "connected");
    };
    if (!grpc) {
      return {Step("display", {}, "Check the address, and any password.", connect),
              "it needs the display"};
    }
    return {Step("gRPC", {},
                 "Start the emulator with -grpc-use-token; with --grpc, give its port and its "
                 "current token.",
                 connect),
            "it needs gRPC"};
  }

  // Only the agent's own attempt tells for certain whether UiAutomation is free.
  Need StartAgent() {
    std::string problem;
    bool counts_releases = false;
    const auto take = [&] {
      try {
        counts_releases = device_.ConnectAgent();
        return Diagnosis::Ok("it was free, and the agent took it");
      } catch (const std::runtime_error& error) {
        problem = error.what();
      }
      if (Held(problem)) return Diagnosis::Failed("held by " + NameHolder());
      return Diagnosis::Skipped("the agent did not get that far");
    };
    const bool started = Step(
        "UiAutomation", {}, "End that tool's session, since a device has room for only one.", take);
    Step("agent", {{!Held(problem), "it needs UiAutomation"}},
         "Report this with the output of `adb logcat -d`; runs fall back on a far slower reader.",
         [&] { return started ? JudgeAgent(counts_releases) : Diagnosis::Failed(problem); });
    return {started, "it needs the agent"};
  }

  static bool Held(const std::string& problem) {
    return problem.find("IllegalStateException: UiAutomationService") != std::string::npos;
  }

  std::string NameHolder() const {
    const auto tools =
        ParseAutomationTools(device_.adb().Shell({"ps", "-A", "-o", "PID,ARGS"}).output);
    if (tools.empty()) return "another tool, such as Appium, a test or another troop";
    return fmt::format("another tool, probably {}", fmt::join(tools, " or "));
  }

  Diagnosis JudgeAgent(bool counts_releases) const {
    if (counts_releases) return Diagnosis::Ok("running, and counting touches");
    if (!device_.hardware().controls()) return Diagnosis::Ok("running");
    return Diagnosis::Warning("running, but it cannot read /dev/input, so lost touches go unseen",
                              "Use a system image whose shell user is in the group \"input\".");
  }

  Diagnosis OpenApp(Need agent) {
    const std::string before = device_.adb().Shell({"dumpsys", "activity", "activities"}).output;
    Apps(device_.adb(), device_.target(), device_.warnings()).current().Show();
    covered_another_ = !ParseResumedActivity(before).value_or("").starts_with(package() + '/');
    const auto in_front = [&] { return interview_.Look().ForegroundPackage() == package(); };
    if (!agent.met || WaitFor(in_front, 10s)) return Diagnosis::Ok(package() + " opens");
    return Diagnosis::Warning(package() + " was launched, but is not in front",
                              "Open it by hand, to see whether it crashes or a dialog covers it.");
  }

  Diagnosis ReadScreen() {
    awake_ = !interview_.Look().asleep();
    return CheckTree(interview_);
  }

  Diagnosis AwaitFrames() const {
    if (ParseAwake(device_.adb().Shell({"dumpsys", "power"}).output) == false) {
      return Diagnosis::Skipped("the screen is off");
    }
    return CheckFrames(interview_, connected_, device_.hardware().frame_route());
  }

  void CheckInput(Need hardware, Need tree, Need awake) {
    const Need disposable = {device_.target().host.private_adb != nullptr,
                             "troop types only on devices that it started"};
    const bool taps = Step("tap", {hardware, tree, awake}, kInputFix,
                           [&] { return CheckTap(device_.adb(), interview_); });
    Step("tap, rotated", {{taps, "it needs a tap that lands"}}, kInputFix,
         [&] { return CheckTurnedTap(device_, interview_); });
    Step("key", {tree, awake}, kInputFix, [&] { return CheckKey(interview_); });
    Step("text", {tree, awake, disposable}, kInputFix, [&] { return CheckText(interview_); });
  }

  Examinee& device_;
  Interview& interview_;
  Checkup& checkup_;
  Interview::Clock::time_point connected_;
  bool answering_ = true;
  bool awake_ = true;
  bool covered_another_ = false;  // by opening the app
};

}  // namespace

DeviceMaker Clinic::maker() {
  return [this](std::shared_ptr<SharedParts> shared, const EmulatorTarget& target,
                const std::string& serial, std::unique_ptr<Hardware> hardware) {
    auto examinee =
        std::make_unique<Examinee>(std::move(shared), target, serial, std::move(hardware));
    const std::scoped_lock lock(mutex_);
    examinees_[serial] = examinee.get();
    return examinee;
  };
}

void Clinic::Examine(Interview& interview, Checkup& checkup) {
  const bool boots = interview.info().booted_by_troop;
  const auto reach = [&] {
    interview.Reset(ResetKind::kResume, boots ? kBootPatience : interview.patience());
    return Diagnosis::Ok("adb lists it, and Android has booted");
  };
  constexpr auto kBootFix = "Mend what the emulator complains of; save a stale snapshot anew.";
  if (!checkup.Run(boots ? "boot" : "connection", boots ? kBootFix : kRestart, reach)) return;

  Examinee& examinee = Find(interview.info().serial);
  Examination(examinee, interview, checkup).Run();

  const std::string snapshot = examinee.target().boot.value_or(BootPlan()).snapshot;
  if (snapshot.empty()) return checkup.Skip("snapshot", "none was named with --avd and --snapshot");
  checkup.Run("snapshot", kBootFix, [&] {
    interview.Reset(ResetKind::kClearData, kBootPatience);  // which starts a new emulator from it
    return Diagnosis::Ok(snapshot + " was restored");
  });
}

Examinee& Clinic::Find(const std::string& serial) {
  const std::scoped_lock lock(mutex_);
  return *examinees_.at(serial);
}

}  // namespace troop::android
