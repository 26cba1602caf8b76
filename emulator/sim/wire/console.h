#pragma once

#include <memory>
#include <string>

#include "emulator/sim/guest/channel.h"
#include "emulator/sim/model/phone.h"

namespace troop::sim {

struct ConsoleOptions {
  std::string token;  // empty for no authentication
  std::string token_path;
  std::string avd;
  std::string discovery_path;
  Task kill;
};

// One connection to the emulator's console. The options must outlive it.
std::unique_ptr<Service> StartConsole(Phone& phone, const ConsoleOptions& options,
                                      Channel& channel);

}  // namespace troop::sim
