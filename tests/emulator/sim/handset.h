#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/sim/apps/blueprint.h"
#include "emulator/sim/model/phone.h"

namespace troop::sim {

// A phone on a virtual clock, in the hands of a test.
class Handset {
 public:
  explicit Handset(const Settings& chosen = {}, const Blueprint& app = DemoBlueprint(),
                   std::uint32_t seed = 0);

  void Wait(Duration time) { clock.AdvanceTo(clock.now() + time); }
  void Launch();
  void Press(Point point, Duration hold = {});
  void Swipe(Point from, Point to);
  void Key(int code);

  // The topmost view with that text, description or id. Find gives null and Where throws if there
  // is none.
  const View* Find(std::string_view name);
  Point Where(std::string_view name);

  // Taps each in turn, slowly enough that no two make a double tap.
  void Tap(const std::vector<std::string_view>& names);

  // The log since the phone booted, as text.
  std::string Logged();

  Tally& tally() { return phone.core().tally; }
  std::string activity() { return phone.activities().Activity(); }

  Clock clock;
  Settings settings;
  Phone phone;

 private:
  WallTime booted_ = clock.wall();
};

}  // namespace troop::sim
