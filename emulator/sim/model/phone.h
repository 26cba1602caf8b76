#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>

#include "emulator/sim/model/activity_manager.h"
#include "emulator/sim/model/display.h"
#include "emulator/sim/model/gestures.h"
#include "emulator/sim/model/input_history.h"
#include "emulator/sim/model/mishaps.h"

namespace troop::sim {

// One simulated Android device, with no wire attached. The clock and the settings must outlive it.
class Phone {
 public:
  // Whether the input had any chance of an effect.
  using Delivered = std::function<void(bool)>;

  // Boots with `app` installed. `factory` also stands in for every app installed later.
  Phone(Clock& clock, const Settings& settings, std::uint32_t seed, const Manifest& app,
        AppFactory factory);

  Core& core() { return core_; }
  ActivityManager& activities() { return activities_; }
  Display& display() { return display_; }
  Mishaps& mishaps() { return mishaps_; }
  void Install(const Manifest& manifest) { activities_.Install(manifest, factory_); }

  // Input takes effect after the input delay, in the order given, unless it is dropped.
  void Touch(int finger, Point on_panel, bool down);
  bool InjectTouch(int finger, Point on_display, bool down);  // false if it is dropped
  void CancelTouches();
  void InjectStroke(Stroke on_display, Duration duration, const Task& done);
  void Key(int code, const Delivered& done);
  void Type(const std::string& text, const Delivered& done);
  void SetText(Point on_display, const std::string& text, const Delivered& done);

  const InputHistory& input_history() const { return input_history_; }
  std::size_t fingers_down() const { return fingers_.size(); }

  // How many fingers the kernel has seen lift.
  std::uint32_t releases() const { return releases_; }
  Signal<>& released() { return released_; }

  // Each move of a finger on the touchscreen, in pixels of the display.
  Signal<int, Point, bool>& sensed() { return sensed_; }

  // When the screen will have settled, if nothing more happens.
  Time SettledAt() const;

  // A reader takes a mark as it captures a tree and hands it in as it serves that tree, so that
  // the phone can tell which inputs are fresh.
  using Mark = long;
  Mark Captured() const;
  void Served(Mark mark);

 private:
  void WriteHistory(const Manifest& app);
  void MoveFinger(int finger, Point point, bool down, bool through_kernel);
  bool Admit(long& count);
  void Deliver(Task input);
  void DeliverToFocus(long& count, std::function<bool()> input, const Delivered& done);
  void FirstDown(Point point);
  void CountTouch(Point point);
  void Watch(int finger, Point point, bool lifts);
  bool PressKey(int code);
  bool ReplaceText(Point point, const std::string& text);

  Core core_;
  ActivityManager activities_;
  Display display_;
  Gestures gestures_;
  Mishaps mishaps_;
  AppFactory factory_;
  Timers timers_;
  Signal<> released_;
  Signal<int, Point, bool> sensed_;
  InputHistory input_history_;
  std::set<int> fingers_;
  std::set<int> watched_fingers_;  // those in the watched area
  bool dropping_gesture_ = false;
  int undelivered_ = 0;
  std::uint32_t releases_ = 0;
  Time last_input_;
  bool next_is_fresh_ = false;
};

}  // namespace troop::sim
