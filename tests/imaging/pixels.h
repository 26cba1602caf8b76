#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "imaging/backtrack.h"

namespace troop::testing {

struct Rgb {
  int red = 0;
  int green = 0;
  int blue = 0;
};

// The largest difference in any channel.
int Distance(Rgb a, Rgb b);

struct Image {
  Size size;
  std::string rgb;
  double seconds = 0;  // on screen, in a video

  Rgb At(Point p) const;
};

Frame PlainFrame(Rgb colour, Size size = {64, 96});

Image Decode(const Packet& packet);

// Every picture of a PNG or an MP4, in the colours that its tags say.
std::vector<Image> ReadImages(const std::filesystem::path& path);

// Cuts, and waits for the clip.
Clip CutNow(Backtrack& ring, std::uint64_t step);

}  // namespace troop::testing
