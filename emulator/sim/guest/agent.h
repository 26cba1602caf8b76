#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "emulator/sim/guest/channel.h"
#include "emulator/sim/model/phone.h"

namespace troop::sim {

// Gets the reason if the agent failed, and nothing if troop hung up.
using AgentEnded = std::function<void(std::string_view failure)>;

// Speaks the agent's side of docs/agent.md. It calls `ended` as it is destroyed.
std::unique_ptr<Service> StartAgent(Phone& phone, Channel& channel, AgentEnded ended);

}  // namespace troop::sim
