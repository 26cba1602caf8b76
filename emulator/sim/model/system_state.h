#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace troop::sim {

// The numbers are those of the emulator's BatteryState.
struct Battery {
  bool has_battery = true;
  bool present = true;
  int charger = 1;  // AC
  int level = 100;
  int health = 0;  // good
  int status = 1;  // charging
};

struct Position {
  bool passive = true;
  double latitude = 37.422;
  double longitude = -122.084;
  double speed = 0;
  double bearing = 0;
  double altitude = 5;
  int satellites = 4;
};

// What system events change, as a fresh emulator has it.
struct SystemState {
  using Table = std::map<std::string, std::string>;

  std::optional<std::string> Get(const std::string& table, const std::string& key) const {
    const auto found = tables.at(table).find(key);
    return found == tables.at(table).end() ? std::nullopt : std::optional(found->second);
  }

  // The `settings` command's, by namespace.
  std::map<std::string, Table> tables = {
      {"global",
       {{"airplane_mode_on", "0"},
        {"mobile_data", "1"},
        {"mobile_data1", "1"},
        {"multi_sim_data_call", "1"},
        {"wifi_on", "1"}}},
      {"secure", {}},
      {"system", {{"accelerometer_rotation", "1"}, {"font_scale", "1.0"}, {"user_rotation", "0"}}}};
  std::string night_mode = "no";
  Battery battery;
  std::optional<Battery> pretended_battery;  // by `dumpsys battery`, until it is reset
  Position position;
  std::array<float, 2> tilt{};  // degrees about x and y
  std::set<std::string> calls;  // the numbers that are ringing
};

}  // namespace troop::sim
