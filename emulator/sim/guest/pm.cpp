#include <fmt/core.h>

#include "emulator/sim/guest/commands.h"
#include "emulator/sim/guest/intent.h"
#include "emulator/sim/model/reports.h"
#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

constexpr std::size_t kMaxSessions = 50;
constexpr std::string_view kNotAnApk =
    "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse /data/app/vmdl1.tmp/base.apk: Failed "
    "to load asset path /data/app/vmdl1.tmp/base.apk]\n";

const Package* Named(Job& job) {
  const auto& packages = job.phone.activities().packages();
  const auto found = packages.find(job.Last());
  return found == packages.end() ? nullptr : &found->second;
}

std::string ApkPath(std::string_view package) { return InstallFolder(package) + "/base.apk"; }

Outcome Path(Job& job) {
  return Named(job) != nullptr ? job.Print(fmt::format("package:{}\n", ApkPath(job.Last()))) : 1;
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
  job.phone.activities().ClearData(job.Last());
  return job.Print("Success\n");
}

Outcome Uninstall(Job& job) {
  const Package* package = Named(job);
  if (package == nullptr || package->stock) {
    return job.Print("Failure [DELETE_FAILED_INTERNAL_ERROR]\n", 1);
  }
  job.phone.activities().Uninstall(job.Last());
  job.guest.files.Remove(ApkPath(job.Last()));
  return job.Print("Success\n");
}

Outcome ResolveActivity(Job& job) {
  job.Flag("--brief");
  const Manifest* app = Intent(job).Resolve(job.phone);
  if (app == nullptr) return job.Print("No activity found\n");
  return job.Print(fmt::format(
      "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n{}\n",
      ShortComponent(app->package, app->launcher)));
}

int Commit(Job& job, const std::shared_ptr<const Apk>& apk) {
  if (!apk) return job.Print(kNotAnApk, 1);
  const auto& packages = job.phone.activities().packages();
  if (const auto old = packages.find(apk->manifest.package);
      old != packages.end() && old->second.stock) {
    return job.Print("Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match]\n", 1);
  }
  job.phone.Install(apk->manifest);
  job.guest.files.WriteAsSystem(ApkPath(apk->manifest.package), {{apk, &apk->bytes}});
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
  return WithApk(
      job, [&job](const std::string& bytes) { return Commit(job, job.guest.apks.Read(bytes)); });
}

Outcome InstallCreate(Job& job) {
  if (job.guest.installs.size() >= kMaxSessions) return job.Complain("Too many active sessions\n");
  const int session = 1'000'000 + job.phone.activities().NewPid();
  job.guest.installs[session] = nullptr;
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

// Of a session's APKs, the base is the one with activities.
Outcome InstallWrite(Job& job) {
  const auto session = FindSession(job);
  if (!session) return 255;
  return WithApk(job, [&job, session](const std::string& bytes) {
    std::shared_ptr<const Apk>& base = job.guest.installs[*session];
    if (!base || base->manifest.activities.empty()) base = job.guest.apks.Read(bytes);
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
  static const std::map<std::string_view, Outcome (*)(Job&)> kVerbs = {
      {"clear", Clear},
      {"install", Install},
      {"install-abandon", InstallAbandon},
      {"install-commit", InstallCommit},
      {"install-create", InstallCreate},
      {"install-write", InstallWrite},
      {"list", List},
      {"path", Path},
      {"resolve-activity", ResolveActivity},
      {"uninstall", Uninstall}};
  const std::string name = job.Next();
  const auto verb = kVerbs.find(name);
  if (verb == kVerbs.end()) return job.Complain(fmt::format("Unknown command: {}\n", name), 255);
  return verb->second(job);
}

}  // namespace troop::sim
