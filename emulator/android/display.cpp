#include "emulator/android/display.h"

#include <cstdint>
#include <cstring>

#include <pugixml.hpp>

namespace troop::android {
namespace {

// Where a point of a turned picture of `size` lies in the unturned one.
Point Unturn(Point point, Size size, int quarter_turns) {
  switch (quarter_turns & 3) {
    case 1:
      return {size.height - 1 - point.y, point.x};
    case 2:
      return {size.width - 1 - point.x, size.height - 1 - point.y};
    case 3:
      return {point.y, size.width - 1 - point.x};
    default:
      return point;
  }
}

int Scale(int position, int from, int to) {
  return static_cast<int>(std::int64_t{std::clamp(position, 0, from - 1)} * to / from);
}

}  // namespace

Size Turned(Size size, int quarter_turns) {
  return quarter_turns % 2 == 0 ? size : Size{size.height, size.width};
}

Display ReadDisplay(std::string_view xml, Display before) {
  // Only the first tag is parsed. pugixml keeps what it has read when the text breaks off.
  const std::string_view head = xml.substr(0, xml.find("<node"));
  pugi::xml_document document;
  document.load_buffer(head.data(), head.size(), pugi::parse_minimal, pugi::encoding_utf8);
  const pugi::xml_node hierarchy = document.child("hierarchy");

  const int rotation = hierarchy.attribute("rotation").as_int(before.rotation) & 3;
  const Size size{hierarchy.attribute("width").as_int(), hierarchy.attribute("height").as_int()};
  const bool sized = size.width > 0 && size.height > 0;
  return {rotation, sized ? size : Turned(before.size, rotation - before.rotation)};
}

Point ToPanel(Point point, Display display, Size panel) {
  // The two sizes differ after `wm size`.
  const Size full = Turned(panel, display.rotation);
  return Unturn({Scale(point.x, display.size.width, full.width),
                 Scale(point.y, display.size.height, full.height)},
                full, display.rotation);
}

void TurnPixels(std::string_view pixels, Size size, int quarter_turns, std::string& turned) {
  if (quarter_turns % 4 == 0) {
    turned = pixels;
    return;
  }
  turned.resize(pixels.size());
  const Size turned_size = Turned(size, quarter_turns);
  char* next = turned.data();
  for (int y = 0; y < turned_size.height; ++y) {
    for (int x = 0; x < turned_size.width; ++x, next += 3) {
      const Point source = Unturn({x, y}, turned_size, quarter_turns);
      std::memcpy(next, &pixels[3 * (source.y * size.width + source.x)], 3);
    }
  }
}

}  // namespace troop::android
