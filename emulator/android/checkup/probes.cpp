#include "emulator/android/checkup/probes.h"

#include <cmath>
#include <future>
#include <random>

#include <fmt/format.h>

#include "emulator/android/checkup/dumps.h"
#include "emulator/android/errands/refusal.h"
#include "emulator/android/errands/system_events.h"
#include "emulator/android/log_follower.h"
#include "emulator/android/properties.h"
#include "emulator/android/shell_output.h"
#include "emulator/device_checks.h"
#include "emulator/patience.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kOldestLevel = 21;
constexpr double kTolerance = 4;  // pixels, for rounding in a scaled display

// Throws TimedOut at the socket's deadline.
void AwaitMarker(Socket& log, const std::string& marker) {
  bool heard = false;
  const auto notice = [&](const LogEntry& entry) { heard |= entry.message.starts_with(marker); };
  FaultWatch watch({});
  std::string unread;
  while (!heard) {
    const std::string block = log.ReceiveBlock();
    if (block.empty()) throw std::runtime_error("logcat has ended, so crashes would go unseen");
    unread += block;
    unread.erase(0, watch.Feed(unread, Clock::now(), notice));
  }
}

// A tap there opens nothing, whatever app is in front.
std::optional<Point> StatusBarSpot(const Screen& screen) {
  for (const Window& window : screen.windows()) {
    const Rect& area = window.bounds;
    if (window.role == Window::Role::kSystemUi && area.top == 0 &&
        area.width() > 4 * area.height()) {
      return InertSpot(screen, window);
    }
  }
  return std::nullopt;
}

Diagnosis JudgeTap(Point aim, const std::optional<SeenTouch>& seen) {
  const std::string aimed = fmt::format("aimed at {},{}", aim.x, aim.y);
  if (!seen) return Diagnosis::Failed(aimed + ", and Android saw no touch");
  if (!seen->at) {
    return Diagnosis::Warning(
        aimed + ", and it arrived, but this build does not say where",
        "To prove the aim, check a userdebug image, such as a google_apis one.");
  }
  const std::string both = fmt::format("{}, landed at {},{}", aimed, seen->at->x, seen->at->y);
  if (std::hypot(seen->at->x - aim.x, seen->at->y - aim.y) <= kTolerance)
    return Diagnosis::Ok(both);
  return Diagnosis::Failed(
      both, "Run `adb shell wm size reset`, and use a device with one plain display.");
}

int RotationOf(const Screen& screen) { return ReadDisplay(screen.Xml(), {}).rotation; }

Diagnosis TurnAndTap(const Examinee& examinee, Changes& changes, Interview& interview) {
  const int wanted = RotationOf(interview.Look()) == 1 ? 0 : 1;
  try {
    Rotate(changes, examinee.warnings(), wanted);
  } catch (const Denied& denied) {
    return Diagnosis::Warning(denied.what(),
                              "Run `adb shell settings put system accelerometer_rotation 1`.");
  }
  const auto turned = [&] { return RotationOf(interview.Look()) == wanted; };
  if (!WaitFor(turned, 5s)) return Diagnosis::Skipped("what is in front does not turn");
  return CheckTap(examinee.adb(), interview);
}

}  // namespace

Diagnosis CheckBuild(const Adb& adb) {
  const int level = ParseNumber(Property(adb, "ro.build.version.sdk")).value_or(0);
  const std::string build =
      fmt::format("Android {}, API {}, {}, {}, {}", Property(adb, "ro.build.version.release"),
                  level, Property(adb, "ro.product.model"), Property(adb, "ro.product.cpu.abi"),
                  Property(adb, "ro.build.fingerprint"));
  if (level >= kOldestLevel) return Diagnosis::Ok(build);
  return Diagnosis::Failed(build, fmt::format("Use a device with API {} or later.", kOldestLevel));
}

// The marker is logged again and again, since logcat may begin to read only after the first.
Diagnosis CheckLog(const Adb& adb) {
  const std::string marker = fmt::format("doctor-{:08x}", std::random_device()());
  Socket log = adb.Exec(FaultWatch::Command(), 20s);
  auto heard = std::async(std::launch::async, [&] { AwaitMarker(log, marker); });
  do {
    adb.Shell({"log", "-t", LogFollower::kMarkTag, marker});
  } while (heard.wait_for(500ms) == std::future_status::timeout);
  heard.get();
  return Diagnosis::Ok("a marker came back");
}

Diagnosis CheckTap(const Adb& adb, Interview& interview) {
  const std::optional<Point> aim = StatusBarSpot(interview.Look());
  if (!aim)
    return Diagnosis::Skipped("no status bar shows, and no other spot is known to be harmless");
  const Clock::time_point began = Clock::now();
  const bool confirmed = interview.Perform(TapAt(*aim)).confirmed;
  std::optional<SeenTouch> seen;
  const auto ask = [&] {
    const std::string dump = adb.Shell({"dumpsys", "input"}).output;
    seen = ParseLastTouch(dump, Clock::now() - began);
    return seen.has_value();
  };
  WaitFor(ask, confirmed ? 10s : 2s);
  return JudgeTap(*aim, seen);
}

Diagnosis CheckTurnedTap(const Examinee& examinee, Interview& interview) {
  Changes changes(Controls(examinee.adb(), examinee.hardware().controls().get(), {}));
  changes.Recover();
  Diagnosis check;
  try {
    check = TurnAndTap(examinee, changes, interview);
  } catch (const std::runtime_error& error) {
    check = Diagnosis::Failed(error.what());
  }
  changes.Undo();
  return check;
}

}  // namespace troop::android
