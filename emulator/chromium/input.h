#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "emulator/action.h"
#include "emulator/chromium/page.h"

namespace troop::chromium {

// Plays one action at a time as trusted input.
//
// Taps are mouse clicks, because Chromium holds each touch until the next frame.
class Input {
 public:
  struct Event {
    std::chrono::milliseconds at;  // from the action's start
    std::string_view method;
    std::string parameters;
    int releases = 0;  // buttons, keys and fingers that it lifts
  };

  explicit Input(const Page& page);

  // `scale` is the display's pixels to each CSS pixel. Going back is not input.
  void Perform(const Action& action, double scale, std::function<void(bool confirmed)> on_done);

  // Whether the action is all on its way, and not yet acknowledged.
  bool in_flight() const { return sent_ == events_.size() && answered_ < sent_; }

  // How many releases have been sent in all.
  int releases() const { return releases_; }

 private:
  void SendDueEvents();

  Channel channel_;
  Timer timer_;
  std::function<void(bool)> on_done_;
  std::chrono::steady_clock::time_point start_;
  std::vector<Event> events_;
  std::size_t sent_ = 0;
  std::size_t answered_ = 0;
  bool confirmed_ = false;
  int releases_ = 0;
};

}  // namespace troop::chromium
