#include "coverage/state.h"

#include <algorithm>
#include <vector>

#include <xxhash.h>

namespace troop {
namespace {

std::uint64_t Hash(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::uint64_t KindOf(const Widget& widget) {
  const int abilities =
      widget.clickable | widget.long_clickable << 1 | widget.scrollable << 2 | widget.editable << 3;
  return Hash(widget.id, Hash(widget.class_name, abilities));
}

}  // namespace

StateId StateOf(const Screen& screen) {
  std::vector<std::uint64_t> kinds;
  for (const Widget& widget : screen.widgets()) {
    if (widget.actionable() && screen.windows()[widget.window].role == Window::Role::kContent) {
      kinds.push_back(KindOf(widget));
    }
  }
  std::ranges::sort(kinds);
  const std::size_t distinct = std::unique(kinds.begin(), kinds.end()) - kinds.begin();
  return XXH3_64bits_withSeed(kinds.data(), distinct * sizeof(std::uint64_t),
                              Hash(screen.activity(), 0));
}

}  // namespace troop
