#include "tests/testing/screens.h"

#include <fmt/format.h>

namespace troop::testing {

std::string Node(std::string_view attributes, Rect bounds, std::string_view children) {
  return fmt::format("<node {} bounds='[{},{}][{},{}]'>{}</node>", attributes, bounds.left,
                     bounds.top, bounds.right, bounds.bottom, children);
}

std::string Button(std::string_view id, Rect bounds) {
  return Node(fmt::format("class='android.widget.Button' resource-id='{}' clickable='true'", id),
              bounds);
}

std::string WindowOf(std::string_view package, Rect bounds, std::string_view children,
                     std::string_view type) {
  return Node(fmt::format("package='{}' window-type='{}'", package, type), bounds, children);
}

std::string Hierarchy(std::string_view windows, std::string_view attributes) {
  return fmt::format("<hierarchy width='400' height='800' density='160' {}>{}{}</hierarchy>",
                     attributes, windows,
                     WindowOf("com.android.systemui", kStatusBar, "", "system"));
}

}  // namespace troop::testing
