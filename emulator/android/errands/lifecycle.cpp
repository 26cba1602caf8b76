#include "emulator/android/errands/lifecycle.h"

#include "emulator/android/errands/refusal.h"
#include "emulator/android/shell_output.h"
#include "emulator/patience.h"

namespace troop::android {

using namespace std::chrono_literals;

void Lifecycle::StepAway(const std::function<void()>& meanwhile) {
  if (!app_.launchable()) throw Denied("the app has no launcher activity to return to");
  const ShellResult home = adb_.Shell({"am", "start", "-W", "-a", "android.intent.action.MAIN",
                                       "-c", "android.intent.category.HOME"});
  if (home.failed() || ParseStartError(home.output)) throw Refused(ParseComplaint(home.output));
  // An app that hangs, or shows a picture in picture, never stops.
  WaitFor([&] { return ParseStopped(Activities(), app_.package()); }, 5s);
  try {
    meanwhile();
  } catch (const Refused&) {
    app_.Show();
    throw;
  }
  app_.Show();
}

void Lifecycle::Return() {
  if (!ParseResumedActivity(Activities()).value_or("").starts_with(app_.package() + '/'))
    app_.Show();
}

Lifecycle::Process Lifecycle::FindProcess() const {
  const std::string name =
      ParseActivityProcess(Activities(), app_.package()).value_or(app_.package());
  if (const auto pid = PidOf(name)) return {name, *pid};
  throw Refused("the app is not running");
}

std::string Lifecycle::Activities() const {
  return adb_.Shell({"dumpsys", "activity", "activities"}).output;
}

// Android 5 has no `pidof`, and that of Android 6 lists every process.
std::optional<int> Lifecycle::PidOf(const std::string& name) const {
  return api_level_ < 24 ? ParsePid(adb_.Shell({"ps"}).output, name)
                         : ParseNumber(adb_.Shell({"pidof", name}).output);
}

}  // namespace troop::android
