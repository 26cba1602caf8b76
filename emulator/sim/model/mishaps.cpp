#include "emulator/sim/model/mishaps.h"

#include <utility>

#include <fmt/core.h>

#include "emulator/sim/model/reports.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr Log::Writer kZygote = {341, 0};

Failure NamedFailure(std::string_view kind, const std::string& name) {
  if (kind == "hang") return {.name = name, .kind = Failure::Kind::kHang};
  if (kind == "native") {
    return {.name = name, .kind = Failure::Kind::kNative, .frames = {"cue_" + name + "+20"}};
  }
  return {.name = name,
          .exception = "java.lang.IllegalStateException",
          .message = "On cue",
          .frames = {".Cue." + name + "(Cue.kt:7)"},
          .caller = Failure::Caller::kMainLoop};
}

}  // namespace

Mishaps::Mishaps(Core& core, ActivityManager& activities, std::string app)
    : core_(core),
      activities_(activities),
      app_(std::move(app)),
      recovery_(core.clock),
      timers_(core.clock) {
  if (core.settings.stall_anr) WatchForStalls();
}

void Mishaps::Boot(Duration time) {
  stage_ = Stage::kBooting;
  recovery_.After(time, [this] { stage_ = Stage::kUp; });
}

void Mishaps::Reboot() {
  Fall(Stage::kOff);
  recovery_.After(core_.settings.reboot_time / 2, [this] {
    for (std::size_t i = 0; i < kBufferNames.size(); ++i) core_.log.Clear(static_cast<Buffer>(i));
    if (stage_ == Stage::kOff) stage_ = Stage::kBooting;  // with no reboot time, it is up by now
  });
}

// An app that is talking to the system finds out before the zygote does.
void Mishaps::KillSystemServer() {
  if (stage_ != Stage::kUp) return;
  if (const Reports* app = activities_.ReportsOf(app_)) app->SystemDied();
  core_.log.Write(
      Buffer::kMain, kZygote, 'E', "Zygote",
      fmt::format("Exit zygote because system server (pid {}) has terminated", kSystemPid));
  Fall(Stage::kRestarting);
}

void Mishaps::Fall(Stage stage) {
  activities_.Halt();
  fell_.Emit(stage_ = stage);
  recovery_.Cancel();
  recovery_.After(core_.settings.reboot_time, [this] {
    activities_.StartOver();
    stage_ = Stage::kUp;
  });
}

std::string_view Mishaps::Cue(std::string_view what, std::string_view name) {
  const Reports* app = activities_.ReportsOf(app_);
  if (what == "crash" || what == "native" || what == "hang") {
    if (name.empty()) return "the fault needs a name";
    if (app != nullptr) activities_.Inflict(app_, NamedFailure(what, std::string(name)));
  } else if (what == "anr") {
    if (app != nullptr) activities_.BlameForStall(app_);
  } else if (what == "low-memory") {
    // lmkd has come to kill first and log afterwards.
    if (app == nullptr) return "the app is not running";
    const Reports victim = *app;
    if (name == "old") victim.AboutToLoseMemory();
    activities_.Slay(app_);
    if (name == "kernel") victim.LeftNoneCached();
    if (name.empty()) timers_.After(5ms, [victim] { victim.LostMemory(); });
  } else {
    return "no such cue";
  }
  return app != nullptr ? "" : "the app is not running";
}

// A guest's clock runs on while its host gives it no time, so Android finds its deadlines past.
void Mishaps::WatchForStalls() {
  const Duration late = std::chrono::steady_clock::now() - core_.clock.now();
  timers_.After(late + 100ms, [this] { WatchForStalls(); });
  if (late >= core_.settings.anr_timeout) timers_.After(late, [this] { Cue("anr", ""); });
}

}  // namespace troop::sim
