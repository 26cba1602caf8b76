#include <algorithm>

#include <fmt/core.h>

#include "emulator/sim/guest/commands.h"
#include "emulator/sim/guest/intent_arguments.h"
#include "emulator/sim/model/dispatch.h"
#include "emulator/sim/model/reports.h"
#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

constexpr std::size_t kMaxSessions = 50;
constexpr std::size_t kMaxSplits = 100;
constexpr std::string_view kNotAnApk =
    "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse /data/app/vmdl1.tmp/base.apk: Failed "
    "to load asset path /data/app/vmdl1.tmp/base.apk]\n";

const Package* Named(Job& job) {
  const auto& packages = job.phone.activities().packages();
  const auto found = packages.find(job.Last());
  return found == packages.end() ? nullptr : &found->second;
}

void RemoveApks(Job& job, const std::string& package) {
  Files& files = job.guest.files;
  for (const std::string& path : files.In(InstallFolder(package))) files.Remove(path);
}

Outcome Path(Job& job) {
  if (Named(job) == nullptr) return 1;
  for (const std::string& path : job.guest.files.In(InstallFolder(job.Last()))) {
    job.Print(fmt::format("package:{}\n", path));
  }
  return 0;
}

Outcome List(Job& job) {
  if (job.Next() != "packages") return job.Complain("Error: unknown list type\n", 255);
  const bool third_party = job.Flag("-3");
  for (const auto& [name, package] : job.phone.activities().packages()) {
    if (name.find(job.Last()) == std::string::npos || (third_party && package.stock)) continue;
    job.Print(fmt::format("package:{}\n", name));
  }
  return 0;
}

Outcome Clear(Job& job) {
  if (Named(job) == nullptr) return job.Complain("Failed\n");
  ++job.phone.core().tally.clears;
  job.phone.activities().ClearData(job.Last());
  return job.Print("Success\n");
}

Outcome Uninstall(Job& job) {
  const Package* package = Named(job);
  if (package == nullptr || package->stock) {
    return job.Print("Failure [DELETE_FAILED_INTERNAL_ERROR]\n", 1);
  }
  job.phone.activities().Uninstall(job.Last());
  RemoveApks(job, job.Last());
  return job.Print("Success\n");
}

Outcome ResolveActivity(Job& job) {
  Intent intent;
  TakeIntent(job, intent, [&job](const std::string& option) {
    if (option == "--user") job.Required();
    return option == "--user" || option == "--brief";
  });
  const auto [package, activity] = Resolve(job.phone.activities(), Verb::kStart, intent);
  if (activity == nullptr || !package->IsEnabled(*activity))
    return job.Print("No activity found\n");
  return job.Print(fmt::format(
      "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n{}\n",
      ShortComponent(package->manifest.package, activity->name)));
}

// Only as `--components`, and only the first.
Outcome QueryActivities(Job& job) {
  Intent intent;
  TakeIntent(job, intent, [](const std::string& option) { return option == "--components"; });
  const auto [package, activity] = Resolve(job.phone.activities(), Verb::kStart, intent);
  if (activity == nullptr || !package->IsEnabled(*activity)) {
    return job.Print("No activities found\n");
  }
  return job.Print(ShortComponent(package->manifest.package, activity->name) + '\n');
}

int Commit(Job& job, const InstallSession& session) {
  const auto& apks = session.apks;
  if (std::ranges::count(apks, nullptr) > 0) return job.Print(kNotAnApk, 1);
  const auto base =
      std::ranges::find_if(apks, [](auto& apk) { return apk->manifest.split.empty(); });
  if (base == apks.end()) {
    return job.Print(
        "Failure [INSTALL_FAILED_INVALID_APK: Full install must include a base package]\n", 1);
  }
  Manifest app = (*base)->manifest;
  if (const Package* old = job.phone.activities().Find(app.package); old != nullptr && old->stock) {
    return job.Print("Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match]\n", 1);
  }
  RemoveApks(job, app.package);
  for (const auto& apk : apks) {
    const Manifest& part = apk->manifest;
    job.guest.files.WriteAsSystem(ApkPath(app.package, part.split), {{apk, &apk->bytes}});
    if (part.split.empty()) continue;
    ++job.phone.core().tally.splits;
    app.components.insert(app.components.end(), part.components.begin(), part.components.end());
  }
  job.phone.Install(app);
  if (Package* package = job.phone.activities().Find(app.package); session.grant) {
    for (const std::string& name : package->RuntimePermissions()) package->granted.insert(name);
  }
  return job.Print("Success\n");
}

// From the file that the last argument names, or else -S bytes of standard input.
Outcome WithApk(Job& job, const std::function<int(const std::string&)>& use) {
  const auto size = Parse<std::size_t>(job.Option("-S").value_or(""));
  if (job.Last().starts_with('/')) {
    if (const File* file = job.guest.files.Find(job.Last())) return use(*file->contents);
    return job.Complain(fmt::format("Error: Unable to open file: {}\n", job.Last()), 255);
  }
  if (!size) return job.Complain("Error: must either specify a package size or an APK file\n");
  if (*size > kMaxBytes) return job.Print("Failure [INSTALL_FAILED_INSUFFICIENT_STORAGE]\n", 1);
  job.Read(size, use);
  return kRunning;
}

Outcome Install(Job& job) {
  return WithApk(job, [&job, grant = job.Flag("-g")](const std::string& bytes) {
    return Commit(job, {{job.guest.apks.Read(bytes)}, grant});
  });
}

Outcome InstallCreate(Job& job) {
  if (job.guest.installs.size() >= kMaxSessions) return job.Complain("Too many active sessions\n");
  const int session = 1'000'000 + job.phone.activities().NewPid();
  job.guest.installs[session] = {.grant = job.Flag("-g")};
  return job.Print(fmt::format("Success: created install session [{}]\n", session));
}

std::optional<int> FindSession(Job& job) {
  for (const std::string& word : job.arguments()) {
    const auto session = Parse<int>(word);
    if (session && job.guest.installs.contains(*session)) return session;
  }
  job.Complain("java.lang.SecurityException: Caller has no access to session\n");
  return std::nullopt;
}

Outcome InstallWrite(Job& job) {
  const auto session = FindSession(job);
  if (!session) return 255;
  return WithApk(job, [&job, session](const std::string& bytes) {
    auto& apks = job.guest.installs[*session].apks;
    if (apks.size() == kMaxSplits) return job.Complain("Error: too many splits\n");
    apks.push_back(job.guest.apks.Read(bytes));
    return job.Print(fmt::format("Success: streamed {} bytes\n", bytes.size()));
  });
}

Outcome InstallCommit(Job& job) {
  const auto session = FindSession(job);
  return session ? Commit(job, job.guest.installs.extract(*session).mapped()) : 255;
}

Outcome InstallAbandon(Job& job) {
  const auto session = FindSession(job);
  if (!session) return 255;
  job.guest.installs.erase(*session);
  return job.Print("Success\n");
}

}  // namespace

Outcome Pm(Job& job) {
  static const Programs kVerbs = {
      {"clear", Clear},
      {"default-state", [](Job& j) { return SetEnabled(j, Enabled::kDefault); }},
      {"disable", [](Job& j) { return SetEnabled(j, Enabled::kNo); }},
      {"disable-user", [](Job& j) { return SetEnabled(j, Enabled::kNoByUser); }},
      {"enable", [](Job& j) { return SetEnabled(j, Enabled::kYes); }},
      {"grant", [](Job& j) { return SetGranted(j, true); }},
      {"install", Install},
      {"install-abandon", InstallAbandon},
      {"install-commit", InstallCommit},
      {"install-create", InstallCreate},
      {"install-write", InstallWrite},
      {"list", List},
      {"path", Path},
      {"query-activities", QueryActivities},
      {"resolve-activity", ResolveActivity},
      {"revoke", [](Job& j) { return SetGranted(j, false); }},
      {"uninstall", Uninstall}};
  return RunVerb(job, kVerbs);
}

}  // namespace troop::sim
