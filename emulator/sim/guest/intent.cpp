#include "emulator/sim/guest/intent.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "emulator/sim/model/reports.h"
#include "emulator/sim/model/stock_apps.h"

namespace troop::sim {
namespace {

constexpr const char* kMain = "android.intent.action.MAIN";
constexpr const char* kLauncher = "android.intent.category.LAUNCHER";

}  // namespace

Intent::Intent(Job& job)
    : action(job.Option("-a").value_or("")),
      category(job.Option("-c").value_or("")),
      flags(job.Option("-f").value_or("")),
      package(job.Option("-p").value_or("")) {
  job.Option("--user");
  std::string target = job.Option("-n").value_or("");
  if (target.empty() && !job.Last().empty() && !job.Last().starts_with('-')) {
    target = job.Last();
    if (action.empty()) action = kMain;
    if (category.empty()) category = kLauncher;
  }
  if (target.empty()) return;
  const std::size_t slash = target.find('/');
  package = target.substr(0, slash);
  if (slash != std::string::npos) activity = target.substr(slash + 1);
  if (activity.starts_with('.')) activity.insert(0, package);
}

const Manifest* Intent::Resolve(Phone& phone) const {
  const auto& packages = phone.activities().packages();
  const bool home = package.empty() && category == "android.intent.category.HOME";
  const auto found = packages.find(home ? kLauncherPackage : package);
  if (found == packages.end()) return nullptr;
  const Manifest& app = found->second.manifest;
  if (app.launcher.empty()) return nullptr;
  if (!activity.empty()) return std::ranges::count(app.activities, activity) > 0 ? &app : nullptr;
  return action == kMain && (home || category == kLauncher) ? &app : nullptr;
}

std::string Intent::ToString() const {
  std::string text = "Intent { ";
  if (!action.empty()) text += fmt::format("act={} ", action);
  if (!category.empty()) text += fmt::format("cat=[{}] ", category);
  if (!flags.empty()) text += fmt::format("flg={:#x} ", std::strtoul(flags.c_str(), nullptr, 0));
  if (!activity.empty()) return text + fmt::format("cmp={} }}", ShortComponent(package, activity));
  return text + (package.empty() ? "}" : fmt::format("pkg={} }}", package));
}

}  // namespace troop::sim
