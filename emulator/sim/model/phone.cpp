#include "emulator/sim/model/phone.h"

#include <algorithm>
#include <utility>

#include "emulator/sim/model/keys.h"
#include "emulator/sim/model/reports.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxFingers = 10;
constexpr int kInjectedFinger = -1;
constexpr int kFarOutside = 1 << 20;
constexpr Phone::Mark kUnsettled = -1;

Point Tamed(Point point) {
  return {std::clamp(point.x, -kFarOutside, kFarOutside),
          std::clamp(point.y, -kFarOutside, kFarOutside)};
}

// A whole crash of a process that has no window.
void LogCrash(const Reports& process, std::string_view message) {
  process.JavaCrash({.exception = "java.lang.IllegalStateException",
                     .message = std::string(message),
                     .frames = {".sync.SyncWorker.doWork(SyncWorker.kt:58)"}});
  process.Died(false);
}

}  // namespace

Phone::Phone(Clock& clock, const Settings& settings, std::uint32_t seed, const Manifest& app,
             AppFactory factory)
    : core_{.clock = clock, .settings = settings, .random = std::mt19937(seed)},
      activities_(core_, [this] { display_.Invalidate(); }),
      display_(core_, activities_),
      gestures_(core_, [this]() -> const Scene& { return display_.scene(); }),
      mishaps_(core_, activities_, app.package),
      factory_(std::move(factory)),
      timers_(clock) {
  Install(app);
  for (const std::string& name : settings.disabled) {
    activities_.Find(app.package)->component_states[name] = Enabled::kNo;
  }
  WriteHistory(app);
  timers_.Every(2s + core_.random() % 1000 * 1ms, [this] {
    core_.log.Write(Buffer::kMain, {431, 1010}, 'D', "wificond", "Scan result ready event");
  });
  if (settings.noisy_neighbour) {
    timers_.Every(1500ms, [this] {
      // Its name begins with the app's, to catch a client that matches loosely.
      LogCrash({core_.log, "dev.troop.demoware", activities_.NewPid(), 10150}, "Not this app");
    });
  }
}

// A client that reads the log from its start will find a crash that is not its own.
void Phone::WriteHistory(const Manifest& app) {
  const Reports old = {core_.log, app.package, activities_.NewPid(),
                       activities_.packages().at(app.package).uid};
  old.Started("next-top-activity", app.launcher);
  LogCrash(old, "A crash from before this run");
  core_.log.Backdate(10min);
}

void Phone::Touch(int finger, Point on_panel, bool down) {
  Point sensed = Tamed(on_panel);
  sensed.x += core_.settings.touch_offset;
  MoveFinger(finger, display_.FromPanel(sensed), down, true);
}

bool Phone::InjectTouch(int finger, Point on_display, bool down) {
  MoveFinger(finger, Tamed(on_display), down, false);
  return !dropping_gesture_;
}

void Phone::CancelTouches() {
  fingers_.clear();
  Deliver([this] { gestures_.Cancel(); });
}

void Phone::MoveFinger(int finger, Point point, bool down, bool through_kernel) {
  const bool known = fingers_.contains(finger);
  if (!known && (!down || fingers_.size() == kMaxFingers)) return;
  const bool begins = fingers_.empty();
  if (begins) {
    dropping_gesture_ = !Admit(core_.tally.gestures);
  }
  fingers_.insert(finger);
  if (!down) fingers_.erase(finger);
  if (dropping_gesture_) return;

  Deliver([=, this] {
    Watch(finger, point, !down);
    if (through_kernel) sensed_.Emit(finger, point, down);
    const char* lasting = begins ? "DOWN" : "MOVE";
    input_history_.Add(
        {down ? lasting : "UP", point, display_.rotation(), !through_kernel, core_.clock.now()});
    if (begins) {
      FirstDown(point);
    } else if (!known) {
      CountTouch(point);
      gestures_.Cancel();
    } else if (down) {
      gestures_.Move(point);
    } else {
      gestures_.Up();
      if (!through_kernel) return;
      ++releases_;
      released_.Emit();
    }
  });
}

// Injected events bypass the kernel, so they count as no release.
void Phone::InjectStroke(Stroke on_display, Duration duration, const Task& done) {
  if (!Admit(core_.tally.gestures)) return done();
  Deliver([this, on_display] {
    Watch(kInjectedFinger, on_display.from, false);
    FirstDown(on_display.from);
  });
  timers_.After(duration, [this, on_display, done] {
    Deliver([this, on_display, done] {
      Watch(kInjectedFinger, on_display.to, true);
      gestures_.Move(on_display.to);
      gestures_.Up();
      done();
    });
  });
}

void Phone::Key(int code, const Delivered& done) {
  if (code == kKeyWakeUp) {  // housekeeping, so it is not counted
    display_.SetAwake(true);
    return done(true);
  }
  DeliverToFocus(core_.tally.keys, [this, code] { return PressKey(code); }, done);
}

void Phone::Type(const std::string& text, const Delivered& done) {
  const auto type = [this, text] {
    if (activities_.OfferInput()) display_.Type(text);
    return true;
  };
  DeliverToFocus(core_.tally.texts, type, done);
}

void Phone::SetText(Point on_display, const std::string& text, const Delivered& done) {
  DeliverToFocus(core_.tally.texts, [=, this] { return ReplaceText(on_display, text); }, done);
}

Time Phone::SettledAt() const {
  return std::max(last_input_, display_.last_change()) + core_.settings.settle;
}

Phone::Mark Phone::Captured() const {
  const bool settled = fingers_.empty() && undelivered_ == 0 &&
                       core_.clock.now() >= last_input_ + core_.settings.settle;
  return settled ? core_.tally.inputs() : kUnsettled;
}

void Phone::Served(Mark mark) {
  ++core_.tally.trees;
  if (mark == core_.tally.inputs()) next_is_fresh_ = true;
}

// Counts an input as it arrives, or decides to drop it.
bool Phone::Admit(long& count) {
  if (std::bernoulli_distribution(core_.settings.drop_input)(core_.random)) {
    ++core_.tally.dropped;
    return false;
  }
  ++count;
  if (std::exchange(next_is_fresh_, false)) ++core_.tally.fresh;
  return true;
}

void Phone::Deliver(Task input) {
  ++undelivered_;
  timers_.After(core_.settings.input_delay, [this, input = std::move(input)] {
    --undelivered_;
    last_input_ = core_.clock.now();
    input();
  });
}

void Phone::DeliverToFocus(long& count, std::function<bool()> input, const Delivered& done) {
  if (!Admit(count)) return done(false);
  Deliver([this, input = std::move(input), done] {
    if (activities_.outside_app() && !display_.covered()) ++core_.tally.outside_app_inputs;
    ++core_.tally.activities[activities_.Activity()].inputs;
    done(input());
  });
}

void Phone::FirstDown(Point point) {
  gestures_.Cancel();
  ++core_.tally.activities[display_.scene().activity].inputs;
  if (!display_.awake()) return;
  CountTouch(point);
  const Window::Role role = WindowAt(display_.scene(), point).role;
  if (role == Window::Role::kStatusBar) ++core_.tally.status_bar_touches;
  if (role == Window::Role::kKeyboard) ++core_.tally.keyboard_touches;
  if (role == Window::Role::kApp) {
    if (activities_.outside_app()) ++core_.tally.outside_app_inputs;
    if (!activities_.OfferInput()) return;
  }
  display_.focus().EnterTouchMode();
  gestures_.Down(point);
}

void Phone::CountTouch(Point point) {
  const Scene& scene = display_.scene();
  core_.tally.CountTouch(scene.activity, WindowAt(scene, point), point);
}

void Phone::Watch(int finger, Point point, bool lifts) {
  const bool inside = core_.settings.watched_area.Contains(point);
  if (inside && watched_fingers_.insert(finger).second) {
    ++core_.tally.activities[activities_.Activity()].watched_fingers;
  }
  if (!inside || lifts) watched_fingers_.erase(finger);
}

bool Phone::PressKey(int code) {
  if (code == kKeyPower || code == kKeySleep) {
    display_.SetAwake(code == kKeyPower && !display_.awake());
  } else if (display_.covered()) {
    if (code == kKeyBack || code == kKeyHome) display_.SetShade(false);
    if (code == kKeyMenu && display_.awake()) display_.Unlock();
  } else if (code == kKeyHome) {
    activities_.Home();
  } else if (activities_.OfferInput()) {
    if (code == kKeyBack) activities_.Back();
    display_.focus().Key(code);
  }
  return true;
}

// An accessibility action is not input, so a hung app ignores it and earns no ANR.
bool Phone::ReplaceText(Point point, const std::string& text) {
  if (activities_.hung()) return false;
  const Scene& scene = display_.scene();
  for (auto window = scene.windows.rbegin(); window != scene.windows.rend(); ++window) {
    for (const View& view : window->views) {
      if (!view.on_text || !view.bounds.Contains(point)) continue;
      core_.tally.CountActivation(scene.activity, *window, view);
      const auto on_text = view.on_text;  // running it may rebuild the scene
      on_text(text);
      return true;
    }
    if (window->modal) break;
  }
  return false;
}

}  // namespace troop::sim
