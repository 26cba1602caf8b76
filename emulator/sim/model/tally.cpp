#include "emulator/sim/model/tally.h"

#include <fmt/core.h>

namespace troop::sim {

std::string Tally::Json(std::string_view serial) const {
  std::string by_name;
  for (const auto& [name, count] : faults) {
    by_name += fmt::format(R"({}"{}": {})", by_name.empty() ? "" : ", ", name, count);
  }
  return fmt::format(
      R"({{"serial": "{}", "gestures": {}, "keys": {}, "texts": {}, "inputs": {}, "fresh": {}, )"
      R"("double_taps": {}, "long_presses": {}, "dropped": {}, "status_bar_touches": {}, )"
      R"("keyboard_touches": {}, "outside_app_inputs": {}, "launches": {}, "trees": {}, )"
      R"("frames": {}, "anrs": {}, "faults": {{{}}}}})",
      serial, gestures, keys, texts, inputs(), fresh, double_taps, long_presses, dropped,
      status_bar_touches, keyboard_touches, outside_app_inputs, launches, trees, frames, anrs,
      by_name);
}

}  // namespace troop::sim
