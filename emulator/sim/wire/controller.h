#pragma once

#include <string>

#include "emulator/sim/model/phone.h"
#include "emulator/sim/paint/painter.h"
#include "emulator/sim/wire/rpc.h"

namespace troop::sim {

inline constexpr const char* kEmulatorVersion = "35.6.3.0";

// The emulator's EmulatorController service for one phone. With an empty token, anybody may call.
// `touch_hold` is for its TouchQueue.
RpcServers::Handler EmulatorController(Phone& phone, Painter& painter, const std::string& token,
                                       Duration touch_hold);

}  // namespace troop::sim
