#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "imaging/video.h"

namespace troop {

// All that a video is made from. It is stored in milliseconds where the video takes seconds, so a
// kill between the two loses nothing.
struct Reel {
  Clip clip;
  std::vector<Overlay> overlays;  // one for each of its moments

  // A line of JSON, then the packets.
  std::string Bytes() const;
  static Reel From(std::string_view bytes);  // throws if they are damaged

  // Throws std::runtime_error.
  void Export(const std::filesystem::path& video, const std::filesystem::path& frames) const;
};

}  // namespace troop
