#pragma once

#include <string>
#include <string_view>

#include "imaging/geometry.h"

namespace troop::android {

// The display as Android has turned it. The panel beneath it never turns.
struct Display {
  int rotation = 0;  // quarter turns, 0 to 3
  Size size;         // as turned
  bool operator==(const Display&) const = default;
};

Size Turned(Size size, int quarter_turns);

// Takes what the `hierarchy` element says, and keeps the rest of `before`.
Display ReadDisplay(std::string_view xml, Display before);

// The pixel of the panel under a point of the display, or the nearest one.
Point ToPanel(Point point, Display display, Size panel);

// Redraws an RGB888 picture of `size` as a display that is turned further would show it.
void TurnPixels(std::string_view pixels, Size size, int quarter_turns, std::string& turned);

}  // namespace troop::android
