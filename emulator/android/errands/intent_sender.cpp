#include "emulator/android/errands/intent_sender.h"

#include <algorithm>
#include <iterator>

#include <re2/re2.h>

#include "emulator/android/errands/intent_output.h"
#include "emulator/android/errands/refusal.h"
#include "emulator/android/logcat/cursor.h"
#include "emulator/android/package_dump.h"

namespace troop::android {
namespace {

// Android keeps the list to itself, so this goes by the names that are on it.
bool MayBeProtected(const Intent& intent) {
  static const RE2 kSystems(R"(^(?:android\.|com\.android\.(?:bluetooth|nfc|server)))");
  return intent.verb == Intent::Verb::kBroadcast && RE2::PartialMatch(intent.action, kSystems);
}

}  // namespace

ActionDone IntentSender::Send(const Intent& intent) {
  if (MayBeProtected(intent) && api_level() < 24) {
    throw Denied("before Android 7 the shell may send the system's broadcasts, which no app can");
  }
  ActionDone done = SendOnce(intent);
  if (done.refusal.starts_with("app is in background")) {
    AllowServices(intent.package);
    done = SendOnce(intent);
  }
  return done;
}

ActionDone IntentSender::SendOnce(const Intent& intent) {
  if (!as_shell_) as_shell_ = FindShellUser();
  std::vector<std::string> words = *as_shell_;
  std::ranges::move(CommandWords(intent), std::back_inserter(words));
  if (intent.for_provider()) words = ForUser(user(), std::move(words));
  return ParseDelivery(intent, adb_.Sample(words, patience_));
}

// An app that cannot be shown gets the ten seconds of grace that an urgent push message gives.
void IntentSender::AllowServices(const std::string& package) {
  App& app = apps_.current();
  if (app.package() == package && app.launchable()) return app.Show();
  adb_.Shell({"cmd", "deviceidle", "tempwhitelist", "-u", std::to_string(user()), package});
}

int IntentSender::api_level() {
  if (api_level_ == 0) api_level_ = ApiLevel(adb_);
  if (api_level_ == 0) throw Refused("the device did not tell its API level");
  return api_level_;
}

int IntentSender::user() {
  if (!user_) user_ = CurrentUser(adb_);
  return *user_;
}

// Root passes every check of exports, permissions and protected broadcasts, so what it could crash
// would be no finding.
std::vector<std::string> IntentSender::FindShellUser() const {
  if (!Contains(adb_.Shell({"id"}).output, "uid=0(")) return {};
  if (Contains(adb_.Shell({"su", "shell", "id"}).output, "uid=2000(")) return {"su", "shell"};
  throw Refused("adb runs as root, which passes checks that no app can; run `adb unroot`");
}

}  // namespace troop::android
