#pragma once

#include <map>
#include <string>
#include <string_view>

namespace troop::sim {

// A phone's own count of what happened to it. docs/simulator.md defines each figure.
struct Tally {
  long gestures = 0;
  long keys = 0;
  long texts = 0;
  long fresh = 0;
  long double_taps = 0;
  long long_presses = 0;
  long dropped = 0;
  long status_bar_touches = 0;
  long keyboard_touches = 0;
  long outside_app_inputs = 0;
  long launches = 0;
  long trees = 0;
  long frames = 0;
  long anrs = 0;
  std::map<std::string, long> faults;

  long inputs() const { return gestures + keys + texts; }
  std::string Json(std::string_view serial) const;
};

}  // namespace troop::sim
