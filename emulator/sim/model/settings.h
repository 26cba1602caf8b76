#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "emulator/sim/model/clock.h"
#include "imaging/geometry.h"

namespace troop::sim {

// How a simulated phone behaves. Each field is a flag of troop-sim.
struct Settings {
  using Milliseconds = std::chrono::milliseconds;

  Duration input_delay = Milliseconds(2);
  double drop_input = 0;
  double tree_cut = 0;
  Duration least_tree_lag = Milliseconds(5);
  Duration most_tree_lag = Milliseconds(10);
  Duration settle = Milliseconds(16);
  Duration launch_time = Milliseconds(400);
  Duration anr_timeout = Milliseconds(5000);
  Duration reboot_time = Milliseconds(3000);
  bool stall_anr = false;
  int rotation = 0;
  bool locked_orientation = false;
  bool animate = false;
  bool asleep = false;
  bool noisy_neighbour = false;
  bool unary_input = false;
  bool agent = true;
  bool release_count = true;
  bool root = false;
  bool phone = false;  // and no emulator
  bool injection = true;
  bool appium = false;
  bool logd = true;
  bool posts_frames = true;
  bool scales_by_width = false;
  bool shows_touches = true;
  int touch_offset = 0;
  int record_limit = 180;  // seconds
  int encoders = 16;
  int encoder_side = 4096;
  Duration recorder_life{};  // 0 for as long as it likes
  Rect watched_area;
  std::vector<std::string> disabled;  // full class names
};

}  // namespace troop::sim
