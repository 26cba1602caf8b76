#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "imaging/backtrack.h"

namespace troop {

// What is drawn over a step's picture.
struct Overlay {
  std::string caption;  // plain UTF-8 text
  std::vector<Stroke> strokes;
  Size screen;         // the display that `strokes` are measured on
  bool alarm = false;  // the fault itself
};

// Writes `clip` as an MP4 that browsers play, slow enough to follow, and its frames as numbered
// PNG files in `frames`, a folder that exists. Throws std::runtime_error.
void ExportClip(const Clip& clip, const std::function<Overlay(std::uint64_t step)>& overlay,
                const std::filesystem::path& video, const std::filesystem::path& frames);

}  // namespace troop
