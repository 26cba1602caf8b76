// What a device answers to commands whose callers read the output themselves.

#include <re2/re2.h>

#include "emulator/android/errands/refusal.h"
#include "emulator/android/errands/undo_record.h"
#include "emulator/android/install.h"
#include "emulator/android/phone/recording.h"
#include "tests/fuzzers/parrot.h"
#include "tests/fuzzers/target.h"

namespace troop::fuzzers {
namespace {

using namespace android;
using namespace std::chrono_literals;
using namespace std::string_literals;

// The replies to the session's start, its write and its end, with NULs between them.
void InstallReplies(const std::string& input) {
  static const std::filesystem::path kApk = Stored("installed.apk", "a");
  static const RE2 kNumber(R"(\[\d+\])");
  const Inputs replies = Split(input, '\0', 3);
  try {
    Install(Printing(replies), {kApk});
  } catch (const std::runtime_error& refusal) {
    return RequirePrintable(refusal.what());
  }
  Require(RE2::PartialMatch(replies[0], kNumber), "an app is written to a session");
  for (const std::string& reply : replies) {
    Require(reply.find("Success") != reply.npos, "an app is installed only if each step says so");
  }
}

Inputs Installs() {
  const std::string written =
      "Success: created install session [1234]\n\0Success: streamed 1 bytes\n\0"s;
  return {written + "Success\n", written + "Failure [INSTALL_FAILED_INSUFFICIENT_STORAGE]\n"};
}

void RecorderHelp(const std::string& input) {
  Require(Recording::TimeLimit(Printing({input})) >= 1s, "a recording may last");
}

Inputs RecorderHelps() {
  return {"--time-limit TIME\n    Set the maximum recording time, in seconds.  Default is 180.\n",
          "in seconds.  Default / maximum is 1800.\n"};
}

// The first byte chooses the setting. What reading it prints follows, and after a NUL what putting
// it back does.
void SettingReplies(const std::string& input) {
  if (input.empty()) return;
  const auto kind =
      static_cast<Setting::Kind>(static_cast<unsigned char>(input[0]) % kSettingNames.size());
  const Setting setting{kind, "a.b/p"};
  const Inputs outputs = Split(input.substr(1), '\0', 3);
  const Adb adb = Printing(outputs);
  const Controls controls(adb, nullptr, {});
  try {
    const UndoRecord record = {{setting, controls.Get(setting)}};
    Require(record.at(setting).find('\n') == input.npos, "a value is one line");
    Require(ParseUndoRecord(FormatUndoRecord(record)) == record, "a value can be recorded");
    controls.Set(setting, record.at(setting));
  } catch (const Refused& refusal) {
    RequirePrintable(refusal.what());
  }
}

Inputs Settings() {
  using enum Setting::Kind;
  const auto of = [](Setting::Kind kind, const std::string& outputs) {
    return static_cast<char>(kind) + outputs;
  };
  return {of(kDarkMode, "Night mode: no\n\0Night mode: no\n"s),
          of(kFontScale, "1.15\n\0Security exception: no\n"s),
          of(kUserRotation, "null\n\0Deleted 1 rows\n"s),
          of(kLocales, "Locales for a.b for user 0 are [fr-FR,de]\n"),
          of(kPermission, "0\n\0  runtime permissions:\n    p: granted=true\n"s),
          of(kWifi, "WARNING: linker: x\n2\n"),
          of(kFakeBattery, "  (UPDATES STOPPED -- use 'reset' to restart)\n")};
}

}  // namespace

Targets CommandTargets() {
  return {{"install", InstallReplies, Installs},
          {"screenrecord", RecorderHelp, RecorderHelps},
          {"controls", SettingReplies, Settings}};
}

}  // namespace troop::fuzzers
