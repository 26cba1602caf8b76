#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <utility>

#include <cairo/cairo.h>
#include <libyuv/convert_from_argb.h>
#include <turbojpeg.h>

#include "imaging/frame.h"
#include "imaging/owned.h"

// Frames for the tests and the benchmarks.
namespace troop::testing {

inline Frame RgbFrame(Size size, std::string pixels) {
  return {.size = size, .bytes = std::make_shared<const std::string>(std::move(pixels))};
}

inline Frame JpegFrame(std::string file) {
  return {.format = Frame::Format::kJpeg,
          .bytes = std::make_shared<const std::string>(std::move(file))};
}

inline Frame AsJpeg(const Frame& rgb, int sampling = TJSAMP_420, int quality = 60) {
  const Owned<void, tjDestroy> writer(tjInitCompress());
  std::string file(tjBufSize(rgb.size.width, rgb.size.height, sampling), '\0');
  auto* out = reinterpret_cast<std::uint8_t*>(file.data());
  std::size_t length = file.size();
  tjCompress2(writer.get(), reinterpret_cast<const std::uint8_t*>(rgb.bytes->data()),
              rgb.size.width, 0, rgb.size.height, TJPF_RGB, &out, &length, sampling, quality,
              TJFLAG_NOREALLOC);
  return JpegFrame(file.substr(0, length));
}

// An inbox full of small text. Each `page` has other rows, at another scroll position.
inline Frame InboxFrame(int page, Size size = {360, 800}) {
  const Owned<cairo_surface_t, cairo_surface_destroy> surface(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.width, size.height));
  const Owned<cairo_t, cairo_destroy> owned_pen(cairo_create(surface.get()));
  cairo_t* pen = owned_pen.get();
  std::mt19937 random(page);
  const auto write = [&](int x, int y, int pixels, double grey, int count) {
    constexpr std::array kWords = {"Invoice ", "lunch ",  "Tuesday ", "the ",    "your ", "order ",
                                   "shipped ", "review ", "draft ",   "photos ", "2041 ", "Maya "};
    cairo_set_source_rgb(pen, grey, grey, grey);
    cairo_set_font_size(pen, pixels);
    cairo_move_to(pen, x, y);
    while (count-- > 0) cairo_show_text(pen, kWords[random() % kWords.size()]);
  };
  const auto shade = [&] { return 0.3 + random() % 60 / 100.0; };

  cairo_select_font_face(pen, "Roboto", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_source_rgb(pen, 0.98, 0.98, 1);
  cairo_paint(pen);
  for (int y = 72 - page * 23 % 68; y < size.height; y += 68) {
    cairo_set_source_rgb(pen, shade(), shade(), shade());
    cairo_new_path(pen);
    cairo_arc(pen, 34, y + 34, 19, 0, 7);
    cairo_fill(pen);
    write(66, y + 30, 15, 0.1, 3);
    write(66, y + 48, 12, 0.4, 7);
  }
  cairo_set_source_rgb(pen, 0.25, 0.32, 0.71);
  cairo_rectangle(pen, 0, 0, size.width, 72);
  cairo_fill(pen);
  write(16, 50, 20, 1, 2);

  cairo_surface_flush(surface.get());
  std::string pixels(3 * size.width * size.height, '\0');
  libyuv::ARGBToRAW(
      cairo_image_surface_get_data(surface.get()), cairo_image_surface_get_stride(surface.get()),
      reinterpret_cast<std::uint8_t*>(pixels.data()), 3 * size.width, size.width, size.height);
  return RgbFrame(size, std::move(pixels));
}

}  // namespace troop::testing
