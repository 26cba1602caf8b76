#include "harness/cli/checkups.h"

#include <list>
#include <set>
#include <thread>

#include "emulator/android/checkup/clinic.h"
#include "emulator/android/checkup/host.h"
#include "emulator/chromium/browser_target.h"
#include "emulator/device_checks.h"
#include "emulator/error.h"

namespace troop {
namespace {

// The same flags for just one of the serials.
TargetOptions Alone(TargetOptions options, std::size_t index) {
  const auto keep_one = [index](auto& list) {
    if (list.size() > 1) list = {list[index]};
  };
  keep_one(options.serials);
  keep_one(options.grpc.addresses);
  keep_one(options.grpc.token_files);
  keep_one(options.vnc.addresses);
  return options;
}

class Round {
 public:
  explicit Round(TargetOptions options) : options_(std::move(options)) {
    options_.make_device = clinic_.maker();
    options_.vnc.needs_pointer = true;
  }

  std::vector<Checkup> Make(std::chrono::milliseconds patience) {
    if (CheckHost()) Open();
    {
      std::vector<std::jthread> examiners;
      for (const Target& target : targets_) {
        for (const auto& device : target.devices) {
          Checkup& checkup = checkups_.emplace_back(device->info().serial);
          examiners.emplace_back([&, patience] { Examine(*device, patience, checkup); });
        }
      }
    }
    return {checkups_.begin(), checkups_.end()};
  }

 private:
  bool web() const { return !options_.url.empty(); }
  bool android() const { return !web() && !options_.pixels_only(); }
  bool boots() const { return !options_.boot.avd.empty(); }

  // Gives whether there are devices to open, and the means to.
  bool CheckHost() {
    Checkup& host = checkups_.emplace_back("Host");
    host.Run("troop", "", [] { return Diagnosis::Ok(TROOP_VERSION); });
    android::CheckMachine(std::max<int>(options_.count, std::ssize(options_.serials)), host);
    const bool browser = host.RunIfNeeded(
        web(), "Chromium", "Install chromium-headless-shell, or name a browser with --browser.",
        [&] {
          return Diagnosis::Ok(AskVersion({chromium::FindBrowser(options_.browser), "--version"}));
        });
    const bool adb = android::CheckAdb(android(), host);
    android::BootPlan plan = options_.boot;
    plan.count = options_.count;
    const bool emulator = android::CheckSdk(plan, host);

    if (!android()) return browser || !web();
    if (!adb) return false;
    if (boots()) return emulator;
    return options_.simulated || FindRunning(host);
  }

  bool FindRunning(Checkup& host) {
    const auto place = android::Host::FromEnvironment();
    const auto emulators = android::CheckAdbServer(place, adb_.emplace(place.adb_port), host);
    if (!emulators) return false;
    if (options_.serials.empty()) options_.serials = *emulators;
    const bool wanted =
        !options_.serials.empty() || !options_.package.empty() || !options_.apks.empty();
    if (!wanted) host.Skip("devices", "no emulator is running, and a phone needs --serial");
    return wanted;
  }

  // A device that is missing must not hide the others, so then each is opened by itself.
  void Open() {
    if (!options_.simulated) options_.count = 1;  // more would be copies of it
    const std::optional<std::string> problem = TryOpen(options_);
    if (!problem) return;
    if (options_.serials.empty()) return NoteUnreachable("Target", *problem);
    std::set<std::string> seen;
    for (std::size_t i = 0; i < options_.serials.size(); ++i) {
      if (!seen.insert(options_.serials[i]).second) continue;
      if (const auto own = TryOpen(Alone(options_, i))) NoteUnreachable(options_.serials[i], *own);
    }
  }

  std::optional<std::string> TryOpen(const TargetOptions& options) {
    try {
      targets_.push_back(OpenTarget(options, android::SurveyDepth::kNone));
      return std::nullopt;
    } catch (const BadInput&) {
      throw;
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  void NoteUnreachable(const std::string& subject, const std::string& problem) {
    checkups_.emplace_back(subject).Run("connection", "Start or reconnect it, and check its name.",
                                        [&] { return Diagnosis::Failed(problem); });
  }

  void Examine(Device& device, std::chrono::milliseconds patience, Checkup& checkup) {
    Interview interview(device, patience);
    android() ? clinic_.Examine(interview, checkup) : troop::Examine(interview, web(), checkup);
  }

  TargetOptions options_;
  android::Clinic clinic_;
  std::optional<android::AdbServer> adb_;
  std::list<Checkup> checkups_;
  std::list<Target> targets_;  // last, since they use the clinic and the server
};

}  // namespace

std::vector<Checkup> CheckUp(TargetOptions options, std::chrono::milliseconds patience) {
  return Round(std::move(options)).Make(patience);
}

}  // namespace troop
