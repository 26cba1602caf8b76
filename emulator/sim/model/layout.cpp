#include "emulator/sim/model/layout.h"

#include <algorithm>
#include <utility>

namespace troop::sim {
namespace {

Rect InPixels(const Rect& area) {
  return {Pixels(area.left), Pixels(area.top), Pixels(area.right), Pixels(area.bottom)};
}

}  // namespace

Rect InDp(Size display) {
  const auto dp = [](int pixels) { return (pixels * 160 + kDensity - 1) / kDensity; };
  return {0, 0, dp(display.width), dp(display.height)};
}

Rect DialogFrame(Size display, int height) {
  constexpr int kWidth = 340;
  const Point centre = InDp(display).centre();
  return At(centre.x - kWidth / 2, centre.y - height / 2, kWidth, height);
}

Layout::Layout(Size display, Window window, const Rect& frame)
    : display_(display), window_(std::move(window)) {
  const std::size_t usual_count = frame.height() > kBarHeight ? 72 : 16;
  window_.views.reserve(usual_count);
  window_.shapes.reserve(usual_count);
  Clip(InDp(display));
  window_.bounds = Open(kFrameLayout, "", frame).bounds;
}

View& Layout::Add(std::string_view type, std::string_view id, const Rect& area) {
  View& view = window_.views.emplace_back();
  view.type = type;
  view.bounds = InPixels(area).Intersect(clip_);
  view.depth = depth_;
  if (id.find(':') != std::string_view::npos) {
    view.id = id;
  } else if (ids_ && !id.empty()) {
    view.id.reserve(window_.package.size() + 4 + id.size());
    view.id.append(window_.package).append(":id/").append(id);
  }
  return view;
}

View& Layout::Open(std::string_view type, std::string_view id, const Rect& area) {
  View& view = Add(type, id, area);
  ++depth_;
  return view;
}

void Layout::Clip(const Rect& area) {
  clip_ = InPixels(area).Intersect({0, 0, display_.width, display_.height});
}

Shape& Layout::Draw(Shape::Kind kind, const Rect& area, Colour colour) {
  return window_.shapes.emplace_back(
      Shape{.kind = kind, .bounds = InPixels(area), .clip = clip_, .colour = colour});
}

void Layout::Box(const Rect& area, Colour colour, int radius) {
  Draw(Shape::Kind::kBox, area, colour).size = Pixels(radius);
}

void Layout::Text(const Rect& area, std::string_view text, const Font& font) {
  Shape& shape = Draw(Shape::Kind::kText, area, font.colour);
  shape.text = text;
  shape.size = Pixels(font.size);
  shape.bold = font.bold;
  shape.centred = font.centred;
}

void Layout::Icon(const Rect& area, std::string_view path, Colour colour) {
  Draw(Shape::Kind::kIcon, area, colour).text = path;
}

void Layout::Landscape(const Rect& area, int variant, int radius) {
  Shape& shape = Draw(Shape::Kind::kLandscape, area, kWhite);
  shape.variant = variant;
  shape.size = Pixels(radius);
}

View& Layout::Label(std::string_view id, const Rect& area, std::string_view text,
                    const Font& font) {
  Text(area, text, font);
  View& view = Add("android.widget.TextView", id, area);
  view.text = text;
  return view;
}

View& Layout::Image(std::string_view id, const Rect& area, std::string_view path, Colour colour) {
  Icon(area, path, colour);
  return Add("android.widget.ImageView", id, area);
}

View& Layout::Button(std::string_view id, const Rect& area, std::string_view text, Colour ink,
                     Colour fill) {
  if (fill != 0) Box(area, fill, std::min(24, area.height() / 2));
  View& view = Label(id, area, text, {.size = 17, .colour = ink, .bold = true, .centred = true});
  view.type = kButton;
  return view;
}

void Layout::Dialog(const Rect& frame) {
  window_.modal = true;
  Box(InDp(display_), 0x80000000);
  Box(frame, kWhite, 28);
  Open(kFrameLayout, "android:id/content", frame);
}

}  // namespace troop::sim
