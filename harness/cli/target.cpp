#include "harness/cli/target.h"

#include <fmt/format.h>

#include "emulator/android/apk/apk.h"
#include "emulator/android/emulator_target.h"
#include "emulator/android/install.h"
#include "emulator/child_process.h"
#include "emulator/chromium/browser_target.h"
#include "emulator/error.h"

namespace troop {
namespace {

Target OpenAndroid(const TargetOptions& options, android::SurveyDepth survey) {
  Target target;
  android::EmulatorTarget emulators{.serials = options.serials,
                                    .grpc = options.grpc,
                                    .package = options.package,
                                    .other_packages = options.other_packages,
                                    .launch = options.launch,
                                    .apks = android::ApkFiles(options.apks),
                                    .may_clear_data = options.clear_data || options.simulated,
                                    .survey = survey,
                                    .make_device = options.make_device};
  if (!emulators.apks.empty()) {
    // So that a bad file is refused before any device is touched.
    const Surface manifest = android::ReadSurface(
        {.files = emulators.apks, .read_code = survey == android::SurveyDepth::kCode});
    if (!options.package.empty() && options.package != manifest.package) {
      throw BadInput(fmt::format("{} holds {}, not {}", options.apks.front().string(),
                                 manifest.package, options.package));
    }
    emulators.package = manifest.package;
  }

  if (!options.boot.avd.empty()) {
    emulators.boot = options.boot;
    emulators.boot->count = options.count;
    emulators.may_clear_data = options.boot.snapshot.empty();
  }
  if (options.simulated) {
    if (emulators.package.empty()) emulators.package = android::Simulation::kPackage;
    target.simulation = std::make_unique<android::Simulation>(
        android::Simulation::Options{.program = BesideTroop("troop-sim"),
                                     .count = options.count,
                                     .arguments = options.simulator_arguments});
    emulators.serials = target.simulation->phones();
  }
  if (emulators.package.empty() && !options.make_device) {
    throw BadInput("say what to test: -p PACKAGE, --apk FILE, --web URL, --vnc HOST:PORT or --sim");
  }
  if (target.simulation) {
    emulators.host = target.simulation->host();
  } else if (!emulators.boot) {  // those that troop boots get an adb server of their own
    emulators.host = android::Host::FromEnvironment();
  }
  target.devices =
      options.uses_vnc() ? vnc::Open(options.vnc, emulators) : android::Open(emulators);
  return target;
}

}  // namespace

Target OpenTarget(const TargetOptions& options, android::SurveyDepth survey) {
  if (options.pixels_only()) return {.devices = vnc::Open(options.vnc)};
  if (options.url.empty()) return OpenAndroid(options, survey);
  return {.devices = chromium::Open({.url = options.url,
                                     .count = options.count,
                                     .program = options.browser,
                                     .arguments = options.browser_arguments,
                                     .patient = options.patient})};
}

}  // namespace troop
