#pragma once

#include <memory>

#include <cairo.h>

#include "emulator/sim/model/scene.h"

namespace troop::sim {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;
using Context = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

Surface NewSurface(cairo_format_t format, Size size);
void SetColour(cairo_t* cairo, Colour colour);

// Draws a shape by itself, `scale` times its size in the scene. A landscape comes in colour, and
// every other shape as a mask.
Surface DrawSprite(const Shape& shape, Size size, double scale);

}  // namespace troop::sim
