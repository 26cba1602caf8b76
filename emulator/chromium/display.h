#pragma once

#include <functional>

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

}  // namespace troop::chromium
