#include <fmt/format.h>
#include <sys/mman.h>

#include "emulator/text.h"
#include "harness/cli/flags.h"
#include "harness/run_folder.h"

namespace troop {
namespace {

std::chrono::milliseconds Milliseconds(double seconds) {
  return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

// A secret is read for each connection, but a pipe gives its bytes once. So they are moved to a
// file in memory, which lasts as long as troop does.
std::string Rereadable(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_other(path, missing)) return path;
  const std::string copy = fmt::format("/dev/fd/{}", memfd_create("secret", MFD_CLOEXEC));
  try {
    WriteFile(copy, ReadFile(path, 1 << 20));
  } catch (const std::runtime_error& error) {
    throw CLI::ValidationError(error.what());
  }
  return copy;
}

void AddRemoteFlags(CLI::App& flags, android::GrpcAccess& access, CLI::Option* serial) {
  auto* grpc =
      flags
          .add_option("--grpc", access.addresses,
                      "For each --serial in a container or on another host, its gRPC address")
          ->type_name("[HOST:]PORT")
          ->delimiter(',')
          ->needs(serial);
  flags
      .add_option("--grpc-token-file", access.token_files,
                  "Holds the token; one for all, or one each [TROOP_GRPC_TOKEN]")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->transform(Rereadable)
      ->needs(grpc);
}

CLI::Option* AddBootFlags(CLI::App& flags, android::BootPlan& plan) {
  const auto named = [](const std::string& name) { return name.empty() ? "give a name" : ""; };
  auto* avd = flags.add_option("--avd", plan.avd, "Start -j emulators of this virtual device")
                  ->type_name("NAME")
                  ->check(named);
  flags
      .add_option("--snapshot", plan.snapshot,
                  "Start each in this saved state, and never erase the app's data")
      ->type_name("NAME")
      ->check(named)
      ->needs(avd)
      ->excludes("--clear-data");
  const auto set_lifetime = [&plan](double seconds) { plan.lifetime = Milliseconds(seconds); };
  flags.add_option_function<double>("--recycle", set_lifetime, "Replace each after this long [1h]")
      ->type_name("TIME")
      ->transform(ToSeconds)
      ->needs(avd);
  flags.add_option("--emulator", plan.program, "The emulator to run [the SDK's]")
      ->type_name("PROGRAM")
      ->needs(avd);
  flags
      .add_option("--emulator-arg", plan.arguments,
                  "A word for it, as --emulator-arg=-gpu --emulator-arg=host")
      ->allow_extra_args(false)
      ->needs(avd);
  return avd;
}

void AddVncFlags(CLI::App& flags, vnc::VncTarget& target) {
  auto* vnc = flags
                  .add_option("--vnc", target.addresses,
                              "What these VNC servers show; with --serial, Android's display")
                  ->type_name("HOST:PORT")
                  ->delimiter(',')
                  ->excludes("--avd", "--grpc", "--sim", "--web");
  flags
      .add_option("--vnc-password-file", target.password_file,
                  "Holds their password as plain text [TROOP_VNC_PASSWORD]")
      ->type_name("FILE")
      ->transform(Rereadable)
      ->needs(vnc);
  flags.add_flag("--vnc-enter", target.may_enter, "Press Enter too, which may run what was typed")
      ->needs(vnc);
  const auto set_patience = [&target](double seconds) {
    target.freeze_patience = Milliseconds(seconds);
  };
  flags
      .add_option_function<double>("--vnc-freeze", set_patience,
                                   "How long a screen may ignore input [10s]")
      ->type_name("TIME")
      ->transform(ToSeconds)
      ->needs(vnc);
}

}  // namespace

void AddTargetFlags(CLI::App& command, TargetOptions& target) {
  CLI::App& flags = *command.add_option_group("Target");
  auto* package =
      flags.add_option("-p,--package", target.package, "An app that is installed on the emulators");
  auto* apk = flags
                  .add_option("--apk", target.apks,
                              "An app to install first; for splits, repeat it or give their folder")
                  ->type_name("FILE")
                  ->allow_extra_args(false);
  auto* serial =
      flags.add_option("--serial", target.serials, "These emulators or phones, not every emulator")
          ->delimiter(',');
  flags.add_flag("--clear-data", target.clear_data, "Erase the app's data before each start");
  AddRemoteFlags(flags, target.grpc, serial);
  auto* avd = AddBootFlags(flags, target.boot)->excludes(serial);

  auto* sim =
      flags.add_flag("--sim", target.simulated, "Simulated emulators")->excludes(serial, avd);
  flags
      .add_option("--sim-arg", target.simulator_arguments,
                  "A flag for troop-sim, as --sim-arg=--animate")
      ->allow_extra_args(false)
      ->needs(sim);

  auto* web = flags.add_option("--web", target.url, "A web app, in headless Chromium")
                  ->type_name("URL")
                  ->excludes(package, apk, serial, avd, sim);
  flags.add_option("--browser", target.browser, "The Chromium to run")
      ->type_name("PROGRAM")
      ->needs(web);
  flags
      .add_option("--browser-arg", target.browser_arguments,
                  "A flag for Chromium, as --browser-arg=--lang=de")
      ->allow_extra_args(false)
      ->needs(web);

  AddVncFlags(flags, target.vnc);

  auto* count = flags
                    .add_option("-j,--jobs", target.count,
                                "How many emulators to start or simulate, or pages [1]")
                    ->check(Between(1, kMaxDevices, fmt::format("from 1 to {}", kMaxDevices)));
  command.callback([=] {
    if (*count && !*avd && !*sim && !*web) {
      throw CLI::ValidationError(
          "-j needs --avd, --sim or --web; choose running emulators with --serial");
    }
  });
}

}  // namespace troop
