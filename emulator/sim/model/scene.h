#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "imaging/geometry.h"

namespace troop::sim {

inline constexpr Size kPanel = {1080, 2400};
inline constexpr int kDensity = 420;

constexpr int Pixels(int dp) { return dp * kDensity / 160; }

using Colour = std::uint32_t;  // 0xAARRGGBB

// A widget as accessibility and input see it. Its handlers say what it can do.
struct View {
  std::string_view type;  // the Java class
  std::string id;
  Rect bounds;
  int depth = 0;
  std::string text;
  std::string_view hint;
  std::string description;
  bool checkable = false;
  bool checked = false;
  bool focused = false;
  bool password = false;
  bool selected = false;
  std::function<void()> on_click;
  std::function<void()> on_long_click;
  std::function<void(int pixels)> on_scroll;
  std::function<void(const std::string&)> on_text;
  std::function<void(bool gained)> on_focus;  // of a field
};

// Pixels that an app has drawn by itself.
struct Picture {
  Size size;
  std::string argb;  // a Colour for each
};

// One stroke of paint.
struct Shape {
  enum class Kind { kBox, kText, kIcon, kLandscape, kPicture };

  Kind kind = Kind::kBox;
  Rect bounds;
  Rect clip;
  Colour colour = 0;
  int size = 0;     // a corner's radius or a font's size
  int variant = 0;  // which landscape
  bool bold = false;
  bool centred = false;
  std::string text;  // the words, or an icon's path
  std::shared_ptr<const Picture> picture;
};

struct Window {
  enum class Role { kApp, kAlert, kKeyboard, kStatusBar, kNavigationBar, kCover };

  Role role = Role::kApp;
  std::string package;
  Rect bounds;
  std::uint64_t instance = 0;  // differs whenever the widgets are new objects
  bool modal = false;          // takes every touch, and hides what is below from accessibility
  std::function<void()> on_outside_touch;
  std::function<void(int pixels_down)> on_swipe;
  std::vector<View> views;  // parents before their children
  std::vector<Shape> shapes;
};

// Everything on the display, in pixels of the display as it is turned.
struct Scene {
  Size size;
  int rotation = 0;
  bool awake = true;
  bool locked = false;
  std::string activity;
  std::vector<Window> windows;  // from the bottom one to the top one
  std::vector<Shape> overlay;   // an animation, which accessibility does not see
};

}  // namespace troop::sim
