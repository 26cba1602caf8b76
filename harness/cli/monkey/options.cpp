#include "harness/cli/monkey/options.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "emulator/this_host.h"
#include "harness/cli/monkey/status.h"
#include "harness/cli/rule_flags.h"
#include "harness/config/config.h"

namespace troop::maxim {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

bool Has(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

void Refuse(bool wrong, const char* why) {
  if (wrong) throw BadInput(why);
}

template <class Work>
auto FailingWith(Status status, Work work) {
  try {
    return work();
  } catch (const BadInput& error) {
    throw Refusal(status, error.what());
  }
}

void CheckPairs(const Flags& flags) {
  const TargetOptions& target = flags.campaign.target;
  const bool web = !target.url.empty();
  const bool names_apps = !flags.packages.empty() || !flags.allowed_packages.empty();
  Refuse(names_apps && !flags.denied_packages.empty(),
         "--pkg-blacklist-file cannot go with -p or --pkg-whitelist-file");
  Refuse(!flags.allowed_activities.empty() && !flags.denied_activities.empty(),
         "--act-blacklist-file cannot go with --act-whitelist-file");
  Refuse(!flags.categories.empty() && !Has(flags.categories, kLauncherCategory),
         "-c: troop starts an app at its LAUNCHER activity; for another, use --intent-action");
  Refuse(web && (names_apps || !flags.apps.empty() || !target.apks.empty() || target.simulated ||
                 !target.serials.empty()),
         "--web cannot go with -p, --pkg-whitelist-file, --system, --apk, --serial or --sim");
  Refuse(target.simulated && !target.serials.empty(), "--sim cannot go with --serial");
  Refuse(!target.simulated && !target.simulator_arguments.empty(), "--sim-arg needs --sim");
  const android::BootPlan& boot = target.boot;
  Refuse(!boot.avd.empty() && (web || target.simulated || !target.serials.empty()),
         "--avd cannot go with --serial, --sim or --web");
  Refuse(boot.avd.empty() &&
             !(boot.snapshot.empty() && boot.program.empty() && boot.arguments.empty()),
         "--snapshot, --emulator and --emulator-arg need --avd");
  Refuse(!boot.snapshot.empty() && target.clear_data, "--snapshot cannot go with --clear-data");
  Refuse(flags.jobs && boot.avd.empty() && !target.simulated && !web,
         "-j needs --avd, --sim or --web; choose running emulators with --serial");
}

fs::path OnHost(const fs::path& path, const Flags& flags) {
  for (const char* root : {"/sdcard", "/storage/emulated/0", "/mnt/sdcard"}) {
    const fs::path inner = path.lexically_normal().lexically_relative(root);
    if (!inner.empty() && *inner.begin() != "..") return (Sdcard(flags) / inner).lexically_normal();
  }
  return path;
}

Rules RulesFor(const Flags& flags) {
  Warnings warnings;
  Rules rules =
      FailingWith(Status::kBadRules, [&] { return LoadSdcardRules(Sdcard(flags), warnings); });
  const auto list = [&](const fs::path& file, auto load) {
    return file.empty() ? decltype(load(file, warnings))() : load(OnHost(file, flags), warnings);
  };
  rules.allowed_activities = list(flags.allowed_activities, LoadActivities);
  rules.denied_activities = list(flags.denied_activities, LoadActivities);
  rules.allowed_packages = list(flags.allowed_packages, LoadPackages);
  rules.denied_packages = list(flags.denied_packages, LoadPackages);
  rules.apps = list(flags.apps, LoadPackages);
  for (const std::string& warning : warnings) spdlog::warn("{}", warning);

  Refuse(!flags.apps.empty() && rules.apps.empty(), "--system: the file names no app");
  Refuse(flags.link_first && rules.links.empty(), "--firstSchema needs links in max.schema");
  rules.settings.link_at_launch |= flags.link_first;
  return rules;
}

bool OnEmulators(const TargetOptions& target) {
  return !target.simulated && target.url.empty() && !target.pixels_only();
}

TargetOptions TargetFor(const Flags& flags) {
  TargetOptions target = flags.campaign.target;
  target.count = flags.jobs.value_or(1);
  const std::string serial = Variable("ANDROID_SERIAL");
  const bool chosen = !target.serials.empty() || !target.boot.avd.empty();
  if (OnEmulators(target) && !chosen && !serial.empty()) target.serials = {serial};

  Intent launch = flags.launch;
  if (flags.extra_value) launch.extras = {{.key = flags.extra_key, .value = *flags.extra_value}};
  if (launch != Intent()) target.launch = launch;
  return target;
}

void ChooseApps(const Flags& flags, CampaignOptions& options) {
  const Rules& rules = options.rules;
  TargetOptions& target = options.target;
  Names packages = flags.packages;
  if (!packages.empty()) target.package = packages.front();
  packages.insert(packages.end(), rules.apps.begin(), rules.apps.end());
  if (packages.empty() && target.apks.empty()) packages = rules.allowed_packages;
  TourApps(packages, options);
  options.tours_apps = !flags.apps.empty();  // otherwise they are switched by chance
  if (target.package.empty() && target.apks.empty() && OnEmulators(target)) {
    throw Refusal(Status::kNothingToLaunch, "say what to test: -p, --system, --apk or --web");
  }
}

std::set<FaultKind> StopsFor(const Flags& flags) {
  using enum FaultKind;
  std::set<FaultKind> stops;
  if (!flags.campaign.actions) return stops;
  // Android tells a monkey of a native crash as of any other, whether or not it is monitored.
  if (!flags.ignore_crashes) stops = {kJava, kNative, kDeath, kException};
  if (!flags.ignore_timeouts) stops.insert({kAnr, kHang});
  if (flags.monitor_native_crashes && (!flags.ignore_native_crashes || flags.kill_after_error)) {
    stops.insert(kNative);
  }
  return stops;
}

void ChooseStrategy(const Flags& flags, CampaignOptions& options) {
  options.strategy = flags.mode.empty() ? "monkey" : flags.mode;
  options.weights = flags.mode.empty() ? Weights::AospMonkey() : Weights::MaximMix();
  FailingWith(Status::kBadWeightsOrPort, [&] { return options.weights.With(options.shares); });
  // Maxim takes these in any mode, and scripts pass the same ones to each.
  if (options.strategy != "mix") options.aimed_percent.reset();
  if (!options.draws() && !options.shares.empty()) {
    spdlog::warn("--pct-* has no effect in this mode");
    options.shares.clear();
  }
  options.random_throttle &= options.throttle_seconds.has_value();
}

// The folder that stands for /sdcard is the user's own, so the results get one of their own. Runs
// that a script starts side by side, one for each device, do not share it.
fs::path OutputFor(const Flags& flags, const Names& serials) {
  fs::path given = OnHost(flags.output, flags);
  std::error_code missing;
  if (!given.empty() && !fs::equivalent(given, Sdcard(flags), missing)) return given;
  return serials.size() == 1 ? "troop-runs/monkey-" + serials.front() : "troop-runs/monkey";
}

}  // namespace

fs::path Sdcard(const Flags& flags) { return flags.config.empty() ? "." : flags.config; }

CampaignOptions OptionsFor(const Flags& flags) {
  CheckPairs(flags);
  CampaignOptions options = flags.campaign;
  ChooseStrategy(flags, options);
  options.rules = RulesFor(flags);
  options.target = TargetFor(flags);
  ChooseApps(flags, options);
  options.actions_on_each = true;
  options.stop_on = StopsFor(flags);
  options.counts_activities = true;
  options.output = OutputFor(flags, options.target.serials);
  Check(options);
  return options;
}

}  // namespace troop::maxim
