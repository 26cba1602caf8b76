#include "emulator/sim/paint/painter.h"

#include <array>
#include <cmath>
#include <unordered_map>
#include <vector>

#include <libyuv/convert_argb.h>
#include <libyuv/convert_from_argb.h>
#include <libyuv/rotate_argb.h>
#include <libyuv/scale_argb.h>

#include "emulator/sim/paint/sprites.h"

namespace troop::sim {
namespace {

constexpr std::size_t kSpriteBudget = 64 << 20;

}  // namespace

class Painter::Canvas {
 public:
  void Paint(const Scene& scene, Size size) {
    size_ = size;
    scale_ = static_cast<double>(size.width) / scene.size.width;
    pixels_.resize(static_cast<std::size_t>(size.width) * size.height * 4);
    const Surface surface = AsSurface();
    const Context context(cairo_create(surface.get()), cairo_destroy);
    for (const Window& window : scene.windows) {
      for (const Shape& shape : window.shapes) Draw(context.get(), shape);
    }
    for (const Shape& shape : scene.overlay) Draw(context.get(), shape);
  }

  void Turn(int quarter_turns) {
    const Size turned = quarter_turns % 2 == 0 ? size_ : Size{size_.height, size_.width};
    spare_.resize(pixels_.size());
    libyuv::ARGBRotate(pixels_.data(), stride(), spare_.data(), turned.width * 4, size_.width,
                       size_.height, static_cast<libyuv::RotationMode>(360 - 90 * quarter_turns));
    pixels_.swap(spare_);
    size_ = turned;
  }

  Surface AsSurface() {
    return {cairo_image_surface_create_for_data(pixels_.data(), CAIRO_FORMAT_ARGB32, size_.width,
                                                size_.height, stride()),
            cairo_surface_destroy};
  }

  template <typename Convert>
  void CopyOut(Convert convert, std::uint8_t* out, int pixel_bytes) const {
    convert(pixels_.data(), stride(), out, size_.width * pixel_bytes, size_.width, size_.height);
  }

 private:
  int stride() const { return size_.width * 4; }
  int Scaled(int length) const { return static_cast<int>(std::lround(length * scale_)); }
  Rect Scaled(const Rect& r) const {
    return {Scaled(r.left), Scaled(r.top), Scaled(r.right), Scaled(r.bottom)};
  }

  void Draw(cairo_t* cairo, const Shape& shape) {
    const bool plain = shape.kind == Shape::Kind::kBox && shape.size == 0;
    Rect area = Scaled(shape.bounds);
    if (shape.kind != Shape::Kind::kBox) {  // These are slow to draw, so they keep one size.
      area.right = area.left + Scaled(shape.bounds.width());
      area.bottom = area.top + Scaled(shape.bounds.height());
    }
    const Rect visible = area.Intersect(Scaled(shape.clip));
    if (visible.empty()) return;
    if (shape.kind == Shape::Kind::kPicture) return Stretch(*shape.picture);
    cairo_reset_clip(cairo);
    cairo_rectangle(cairo, visible.left, visible.top, visible.width(), visible.height());
    cairo_clip(cairo);
    SetColour(cairo, shape.colour);
    if (plain) return cairo_paint(cairo);
    cairo_surface_t* sprite = Sprite(shape, {area.width(), area.height()});
    if (shape.kind == Shape::Kind::kLandscape) {
      cairo_set_source_surface(cairo, sprite, area.left, area.top);
      cairo_paint(cairo);
    } else {
      cairo_mask_surface(cairo, sprite, area.left, area.top);
    }
  }

  // Over the whole canvas.
  void Stretch(const Picture& picture) {
    const auto [width, height] = picture.size;
    libyuv::ARGBScale(reinterpret_cast<const std::uint8_t*>(picture.argb.data()), 4 * width, width,
                      height, pixels_.data(), stride(), size_.width, size_.height,
                      libyuv::kFilterBox);
  }

  cairo_surface_t* Sprite(const Shape& shape, Size size) {
    const std::array<int, 8> numbers = {static_cast<int>(shape.kind),
                                        size.width,
                                        size.height,
                                        size_.width,
                                        shape.size,
                                        shape.variant,
                                        shape.bold,
                                        shape.centred};
    key_.assign(reinterpret_cast<const char*>(numbers.data()), sizeof numbers).append(shape.text);
    if (const auto found = sprites_.find(key_); found != sprites_.end()) return found->second.get();
    if (sprite_bytes_ > kSpriteBudget) {
      sprites_.clear();
      sprite_bytes_ = 0;
    }
    cairo_surface_t* sprite =
        sprites_.emplace(key_, DrawSprite(shape, size, scale_)).first->second.get();
    sprite_bytes_ += key_.size() + cairo_image_surface_get_stride(sprite) * size.height;
    return sprite;
  }

  Size size_;
  double scale_ = 1;
  std::vector<std::uint8_t> pixels_;
  std::vector<std::uint8_t> spare_;
  std::unordered_map<std::string, Surface> sprites_;
  std::size_t sprite_bytes_ = 0;
  std::string key_;
};

Painter::Painter() : canvas_(std::make_unique<Canvas>()) {}
Painter::~Painter() = default;

void Painter::Paint(const Scene& scene, int quarter_turns, Size size) {
  canvas_->Paint(scene, quarter_turns % 2 == 0 ? size : Size{size.height, size.width});
  if (quarter_turns != 0) canvas_->Turn(quarter_turns);
}

// libyuv names formats as little-endian words, so its RAW and ABGR begin with red.
void Painter::CopyRgb(std::uint8_t* pixels) const {
  canvas_->CopyOut(libyuv::ARGBToRAW, pixels, 3);
}

void Painter::CopyRgba(std::uint8_t* pixels) const {
  canvas_->CopyOut(libyuv::ARGBToABGR, pixels, 4);
}

std::string Painter::Png() const {
  std::string png;
  const auto append = [](void* out, const unsigned char* bytes, unsigned size) {
    static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(bytes), size);
    return CAIRO_STATUS_SUCCESS;
  };
  cairo_surface_write_to_png_stream(canvas_->AsSurface().get(), append, &png);
  return png;
}

}  // namespace troop::sim
