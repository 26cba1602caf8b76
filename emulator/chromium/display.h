#pragma once

#include <functional>

#include "emulator/chromium/navigator.h"
#include "emulator/chromium/page.h"
#include "imaging/frame.h"

namespace troop::chromium {

// Makes a page phone-sized, paces its drawing and films it.
//
// Drawing and filming take about half of a browser's time at 60 frames a second, and the video
// keeps no more than 25. So a browser that can draw on demand draws that often.
class Display {
 public:
  // Films only if there is an `on_frame`.
  Display(const Page& page, const Navigator& navigator, bool draws_on_demand,
          std::function<void(Frame)> on_frame);

 private:
  void Draw();
  void Deliver(Json frame);

  const Navigator& navigator_;
  Channel channel_;
  Timer timer_;
  int skipped_ = 0;
  std::function<void(Frame)> on_frame_;
};

}  // namespace troop::chromium
