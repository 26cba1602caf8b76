#pragma once

#include <string_view>

#include "emulator/sim/model/scene.h"

namespace troop::sim {

inline constexpr int kBarHeight = 24;  // of the status bar and of the navigation bar, in dp

inline constexpr Colour kWhite = 0xffffffff;
inline constexpr Colour kInk = 0xff1b2430;
inline constexpr Colour kGrey = 0xff5f6b7a;
inline constexpr Colour kMist = 0xffdde3ea;

inline constexpr std::string_view kButton = "android.widget.Button";
inline constexpr std::string_view kFrameLayout = "android.widget.FrameLayout";
inline constexpr std::string_view kLinearLayout = "android.widget.LinearLayout";

struct Font {
  int size = 16;
  Colour colour = kInk;
  bool bold = false;
  bool centred = false;
};

constexpr Rect At(int left, int top, int width, int height) {
  return {left, top, left + width, top + height};
}

constexpr Rect Inset(const Rect& area, int x, int y) {
  return {area.left + x, area.top + y, area.right - x, area.bottom - y};
}

inline Rect Square(Point centre, int side) {
  return At(centre.x - side / 2, centre.y - side / 2, side, side);
}

// One of `count` equal columns.
inline Rect Column(const Rect& area, int index, int count) {
  return {area.left + area.width() * index / count, area.top,
          area.left + area.width() * (index + 1) / count, area.bottom};
}

// The whole of a display of so many pixels, in dp.
Rect InDp(Size display);

// Builds a window's views and shapes together. Every length that it takes is in dp, and a view
// that it returns is valid until the next is added.
class Layout {
 public:
  // Opens the window's root view, which covers `frame`.
  Layout(Size display, Window window, const Rect& frame);

  // An id without a colon gets the window's package, or is left out after HideIds.
  View& Add(std::string_view type, std::string_view id, const Rect& area);
  View& Open(std::string_view type, std::string_view id, const Rect& area);
  void Close(int count = 1) { depth_ -= count; }
  void HideIds() { ids_ = false; }

  // Cuts off whatever is added from now on.
  void Clip(const Rect& area);

  void Box(const Rect& area, Colour colour, int radius = 0);
  void Text(const Rect& area, std::string_view text, const Font& font);
  void Icon(const Rect& area, std::string_view path, Colour colour);
  void Landscape(const Rect& area, int variant, int radius);

  // Views that draw themselves.
  View& Label(std::string_view id, const Rect& area, std::string_view text, const Font& font);
  View& Image(std::string_view id, const Rect& area, std::string_view path, Colour colour);
  View& Button(std::string_view id, const Rect& area, std::string_view text, Colour ink,
               Colour fill = 0);

  // Makes the window a modal dialog: a card over a dimmed display.
  void Dialog(const Rect& frame);

  Window Finish() { return std::move(window_); }

 private:
  Shape& Draw(Shape::Kind kind, const Rect& area, Colour colour);

  Size display_;
  Window window_;
  Rect clip_;
  int depth_ = 0;
  bool ids_ = true;
};

// Where a dialog of that height goes.
Rect DialogFrame(Size display, int height);

}  // namespace troop::sim
