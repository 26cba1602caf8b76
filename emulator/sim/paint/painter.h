#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "emulator/sim/model/scene.h"

namespace troop::sim {

// Draws scenes at any size. It keeps each shape that it has drawn as a sprite, so one painter
// should serve every phone in the process.
class Painter {
 public:
  Painter();
  ~Painter();

  // Draws the scene, turned anticlockwise by `quarter_turns`, into a picture of `size`.
  void Paint(const Scene& scene, int quarter_turns, Size size);

  // The last picture, from the top row down, with no padding.
  void CopyRgb(std::uint8_t* pixels) const;
  void CopyRgba(std::uint8_t* pixels) const;
  std::string Png() const;

 private:
  class Canvas;
  std::unique_ptr<Canvas> canvas_;
};

}  // namespace troop::sim
