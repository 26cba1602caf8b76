#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "emulator/sim/model/settings.h"

namespace troop::sim {

struct Flags {
  bool help = false;
  std::string avd = "troop_sim";
  bool list_avds = false;
  bool read_only = false;
  bool kvm = true;
  std::string snapshot;
  bool cold_boot = false;
  Duration boot_time{};
  Duration touch_hold{};
  std::optional<int> port;
  std::optional<int> grpc_port;
  bool grpc_token = false;
  std::optional<int> vnc_port;
  int instances = 1;
  bool free_ports = false;
  std::optional<std::uint32_t> app_seed;  // empty for the demo
  int more_apps = 0;
  bool faults = true;
  std::string stats;
  std::string fault_log;
  Settings settings;
  std::string command_line;
};

// Throws std::invalid_argument, with a message for the user.
Flags ParseFlags(std::span<const char* const> arguments);

std::string Usage();

}  // namespace troop::sim
