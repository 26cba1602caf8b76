#pragma once

#include <memory>

#include "emulator/sim/guest/channel.h"
#include "emulator/sim/model/phone.h"

namespace troop::sim {

// Speaks the agent's side of docs/agent.md. It calls `closed` as it is destroyed.
std::unique_ptr<Service> StartAgent(Phone& phone, Channel& channel, Task closed);

}  // namespace troop::sim
