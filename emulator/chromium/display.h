#pragma once

#include <functional>

#include "emulator/chromium/navigator.h"
#include "emulator/chromium/page.h"
#include "imaging/frame.h"

namespace troop::chromium {

// Makes a page phone-sized, and films it if there is an `on_frame`.
class Display {
 public:
  Display(const Page& page, std::function<void(Frame)> on_frame);

 private:
  void Deliver(Json frame);

  Channel channel_;
  Timer rest_;
  int unacknowledged_ = 0;
  std::function<void(Frame)> on_frame_;
};

// Tells a page that draws on demand when to draw. At 60 frames a second drawing takes up to half of
// a browser's time, and the video keeps no more than 25. `navigator` must outlive it.
class FrameClock {
 public:
  // `on_stuck` says that a frame never ended, so that the page will draw no more.
  FrameClock(const Page& page, const Navigator& navigator, std::function<void()> on_stuck);

 private:
  void Draw();

  const Navigator& navigator_;
  std::function<void()> on_stuck_;
  Channel channel_;
  Timer timer_;
  int skipped_ = 0;
};

}  // namespace troop::chromium
