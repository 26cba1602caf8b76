#pragma once

#include <deque>
#include <optional>
#include <string>

#include "fuzz/strategy.h"

namespace troop {

// Sees each of one device's actions last, whichever strategy chose it. It keeps fingers off the
// system's bars and the keyboard, and keeps two taps from becoming a double tap by accident.
class Guard {
 public:
  explicit Guard(const DeviceInfo& device) : detects_double_taps_(device.detects_double_taps) {}

  // An action that it admits must be performed.
  bool Admit(const Action& action, const Observation& seen);

 private:
  struct Tap {
    Time sent;
    std::optional<Time> arrived_by;  // when the screen was next seen
    Point point;
    Rect widget;  // a second tap elsewhere goes to another widget's gesture detector
  };

  bool AdmitTouch(const Action& action, const Observation& seen);
  void NoteArrivals(Time now);
  void ForgetOldTaps(const Observation& seen);
  bool WouldDoubleTap(Point point, const Observation& seen) const;
  void Remember(const Action& tap, const Observation& seen);

  bool detects_double_taps_;
  bool needs_sight_ = false;  // no blind action may follow the last
  std::deque<Tap> taps_;      // oldest first
  std::string activity_;
};

}  // namespace troop
