#include "emulator/android/apps.h"

#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "emulator/android/install.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/shell_output.h"
#include "emulator/error.h"

namespace troop::android {
namespace {

std::set<std::string> Trigrams(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  std::set<std::string> trigrams;
  for (std::size_t i = 0; i + 3 <= lower.size(); ++i) trigrams.insert(lower.substr(i, 3));
  return trigrams;
}

// The few packages that hold most of the wanted name's trigrams, the nearest first.
std::vector<std::string> NearMatches(const std::string& wanted,
                                     const std::vector<std::string>& packages) {
  const std::set<std::string> trigrams = Trigrams(wanted);
  std::multimap<std::size_t, std::string, std::greater<>> ranked;
  for (const std::string& package : packages) {
    const std::size_t shared = std::ranges::count_if(
        Trigrams(package), [&](const std::string& trigram) { return trigrams.contains(trigram); });
    if (2 * shared > trigrams.size()) ranked.emplace(shared, package);
  }
  std::vector<std::string> nearest;
  for (const auto& [shared, package] : ranked) {
    if (nearest.size() < 3) nearest.push_back(package);
  }
  return nearest;
}

std::vector<std::string> ListPackages(const Adb& adb) {
  const std::string output =
      adb.Shell(ForUser(CurrentUser(adb), {"pm", "list", "packages"})).output;
  std::vector<std::string> packages = ParsePackages(output);
  if (packages.empty()) throw std::runtime_error("cannot list packages: " + Excerpt(output));
  return packages;
}

App MainApp(const Adb& adb, const EmulatorTarget& target,
            const std::vector<std::string>& installed) {
  if (std::ranges::count(installed, target.package) == 0) {
    const std::vector<std::string> nearest = NearMatches(target.package, installed);
    throw BadInput(fmt::format("{} is not installed; {}", target.package,
                               nearest.empty()
                                   ? "install it, or give its file with --apk"
                                   : fmt::format("did you mean {}?", fmt::join(nearest, " or "))));
  }
  App app(adb, target.package, target.launch, target.apks);
  if (!app.launchable() && target.survey != SurveyDepth::kCode) {
    throw BadInput(target.package + " has no launcher activity, so troop cannot start it");
  }
  return app;
}

}  // namespace

Apps::Apps(const Adb& adb, const EmulatorTarget& target, Warnings& warnings) {
  if (!target.apks.empty()) Install(adb, target.apks);
  const std::vector<std::string> installed = ListPackages(adb);
  apps_.push_back(MainApp(adb, target, installed));

  for (const std::string& package : target.other_packages) {
    const auto leave_out = [&](std::string_view why) {
      warnings.Once(package, fmt::format("{} {} on {}, so troop will not switch to it.",
                                         Excerpt(package), why, adb.serial()));
    };
    if (std::ranges::count(installed, package) == 0) {
      leave_out("is not installed");
    } else if (App app(adb, package); app.launchable()) {
      apps_.push_back(std::move(app));
    } else {
      leave_out("has no launcher activity");
    }
  }
  if (target.boot) std::ranges::for_each(apps_, &App::KeepPermissionsGranted);
}

App* Apps::Find(std::string_view package) {
  const auto app = std::ranges::find(apps_, package, &App::package);
  return app == apps_.end() ? nullptr : &*app;
}

}  // namespace troop::android
