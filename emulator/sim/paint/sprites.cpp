#include "emulator/sim/paint/sprites.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <random>
#include <string>

#include <pango/pangocairo.h>

namespace troop::sim {
namespace {

constexpr double kPi = std::numbers::pi;

std::array<double, 4> Channels(Colour colour) {
  const auto channel = [colour](int shift) { return (colour >> shift & 0xff) / 255.0; };
  return {channel(16), channel(8), channel(0), channel(24)};
}

void RoundedBox(cairo_t* cairo, Size size, double radius) {
  radius = std::min({radius, size.width / 2.0, size.height / 2.0});
  cairo_arc(cairo, radius, radius, radius, kPi, 1.5 * kPi);
  cairo_arc(cairo, size.width - radius, radius, radius, 1.5 * kPi, 2 * kPi);
  cairo_arc(cairo, size.width - radius, size.height - radius, radius, 0, 0.5 * kPi);
  cairo_arc(cairo, radius, size.height - radius, radius, 0.5 * kPi, kPi);
  cairo_close_path(cairo);
}

// Wrapped, cut off with an ellipsis, and centred from top to bottom.
void DrawText(cairo_t* cairo, const Shape& shape, Size size, double scale) {
  constexpr std::size_t kMostThatFits = 240;
  PangoLayout* layout = pango_cairo_create_layout(cairo);
  PangoFontDescription* font =
      pango_font_description_from_string(shape.bold ? "Roboto Medium" : "Roboto");
  pango_font_description_set_absolute_size(font, shape.size * scale * PANGO_SCALE);
  pango_layout_set_font_description(layout, font);
  pango_context_set_round_glyph_positions(pango_layout_get_context(layout), FALSE);
  gchar* text = g_utf8_make_valid(shape.text.data(), std::min(shape.text.size(), kMostThatFits));
  pango_layout_set_text(layout, text, -1);
  pango_layout_set_width(layout, size.width * PANGO_SCALE);
  pango_layout_set_height(layout, size.height * PANGO_SCALE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment(layout, shape.centred ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);
  int height = 0;
  pango_layout_get_pixel_size(layout, nullptr, &height);
  cairo_move_to(cairo, 0, std::floor((size.height - height) / 2.0));
  pango_cairo_show_layout(cairo, layout);
  g_free(text);
  pango_font_description_free(font);
  g_object_unref(layout);
}

void DrawIcon(cairo_t* cairo, const std::string& path, Size size) {
  cairo_scale(cairo, size.width / 24.0, size.height / 24.0);
  for (const char* next = path.c_str(); *next != '\0';) {
    const char verb = *next++;
    std::array<double, 6> n{};
    for (double& number : n) {
      char* end = nullptr;
      number = std::strtod(next, &end);
      next = end;
    }
    if (verb == 'M') cairo_move_to(cairo, n[0], n[1]);
    if (verb == 'L') cairo_line_to(cairo, n[0], n[1]);
    if (verb == 'C') cairo_curve_to(cairo, n[0], n[1], n[2], n[3], n[4], n[5]);
    if (verb == 'Z') cairo_close_path(cairo);
    if (verb == 'O') {
      cairo_new_sub_path(cairo);
      cairo_arc(cairo, n[0], n[1], n[2], 0, 2 * kPi);
    }
  }
  cairo_set_line_width(cairo, 2);
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(cairo);
}

struct Weather {
  Colour zenith;
  Colour horizon;
  Colour sun;
  std::array<Colour, 3> ridges;  // from far to near
};

constexpr auto kWeathers = std::to_array<Weather>({
    {0xffff8a65, 0xffffe0a3, 0xfffff6dc, {0xffc9707d, 0xff7d4a78, 0xff3b2b5a}},
    {0xff4aa3e8, 0xffd6f0ff, 0xffffffff, {0xff8fb8dd, 0xff4a7fb5, 0xff1f4a7a}},
    {0xffffb74d, 0xffffefc9, 0xfffffbee, {0xffe8935a, 0xffc25e36, 0xff7d3220}},
    {0xff7fd1c7, 0xffeefbe4, 0xfffffde7, {0xff7fbf9a, 0xff3f9272, 0xff17594b}},
    {0xff1a2455, 0xff7263b8, 0xfff4f1ff, {0xff4b4a94, 0xff2f3170, 0xff161a42}},
    {0xffa98be8, 0xffffd9e4, 0xfffff4f0, {0xffb48ccb, 0xff7b62ad, 0xff413a7c}},
});

// A sky, a sun and three mountain ridges.
void DrawLandscape(cairo_t* cairo, int variant, Size size) {
  const Weather& weather = kWeathers[variant % kWeathers.size()];
  const double width = size.width;
  const double height = size.height;
  std::minstd_rand random(variant * 7919 + 17);
  const auto fraction = [&random] { return static_cast<double>(random() % 1000) / 1000; };

  cairo_pattern_t* sky = cairo_pattern_create_linear(0, 0, 0, height * 0.6);
  for (const auto& [offset, colour] : {std::pair(0, weather.zenith), {1, weather.horizon}}) {
    const auto [red, green, blue, alpha] = Channels(colour);
    cairo_pattern_add_color_stop_rgba(sky, offset, red, green, blue, alpha);
  }
  cairo_set_source(cairo, sky);
  cairo_paint(cairo);
  cairo_pattern_destroy(sky);

  const double unit = std::min(width, height);
  SetColour(cairo, weather.sun);
  cairo_arc(cairo, width * (0.25 + 0.55 * fraction()), height * 0.26, unit * 0.11, 0, 2 * kPi);
  cairo_fill(cairo);

  double base = height * 0.52;
  double rise = unit * 0.3;
  for (const Colour colour : weather.ridges) {
    cairo_move_to(cairo, 0, height);
    bool peak = false;
    for (double x = -unit * 0.3 * fraction(); x < width + unit; peak = !peak) {
      cairo_line_to(cairo, x, base - rise * (peak ? 0.55 + 0.45 * fraction() : 0.25 * fraction()));
      x += unit * (0.18 + 0.2 * fraction());
    }
    cairo_line_to(cairo, width + unit, height);
    SetColour(cairo, colour);
    cairo_fill(cairo);
    base += height * 0.11;
    rise *= 0.7;
  }
}

}  // namespace

Surface NewSurface(cairo_format_t format, Size size) {
  return {cairo_image_surface_create(format, size.width, size.height), cairo_surface_destroy};
}

void SetColour(cairo_t* cairo, Colour colour) {
  const auto [red, green, blue, alpha] = Channels(colour);
  cairo_set_source_rgba(cairo, red, green, blue, alpha);
}

Surface DrawSprite(const Shape& shape, Size size, double scale) {
  const bool coloured = shape.kind == Shape::Kind::kLandscape;
  Surface sprite = NewSurface(coloured ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_A8, size);
  const Context context(cairo_create(sprite.get()), cairo_destroy);
  cairo_t* cairo = context.get();
  switch (shape.kind) {
    case Shape::Kind::kPicture:  // the painter stretches it, and keeps no sprite
      break;
    case Shape::Kind::kBox:
      RoundedBox(cairo, size, shape.size * scale);
      cairo_fill(cairo);
      break;
    case Shape::Kind::kText:
      DrawText(cairo, shape, size, scale);
      break;
    case Shape::Kind::kIcon:
      DrawIcon(cairo, shape.text, size);
      break;
    case Shape::Kind::kLandscape:
      cairo_push_group(cairo);
      DrawLandscape(cairo, shape.variant, size);
      cairo_pop_group_to_source(cairo);
      RoundedBox(cairo, size, shape.size * scale);
      cairo_fill(cairo);
      break;
  }
  return sprite;
}

}  // namespace troop::sim
