#pragma once

#include <memory>
#include <string>

#include "imaging/libav.h"
#include "imaging/video.h"

namespace troop {

// The words and marks around one moment's picture.
struct Slide {
  Overlay overlay;
  std::string heading;
  std::string note;     // what the viewer is not being shown
  double progress = 0;  // through the clip, up to 1
};

// Where a video's frames are drawn: a stage for the picture and its touches, and a caption bar
// below it. One thread may call. Throws std::runtime_error.
class Canvas {
 public:
  // No picture may be wider or taller than `largest`.
  explicit Canvas(Size largest);
  ~Canvas();

  // `picture` is full-range yuv420p.
  void Draw(const AVFrame& picture, const Slide& slide);

  // Into a picture of size(), as limited-range yuv420p or as rgb24.
  void CopyToYuv(AVFrame& to) const;
  void CopyToRgb(AVFrame& to) const;

  Size size() const;  // even

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace troop
