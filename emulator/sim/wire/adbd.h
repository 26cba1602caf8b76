#pragma once

#include <memory>

#include "emulator/sim/guest/channel.h"
#include "emulator/sim/guest/guest.h"

namespace troop::sim {

// The device's side of an adb server's connection.
std::unique_ptr<Service> StartAdbd(Guest& guest, Channel& channel);

// adb's file transfer, on one stream of that connection.
std::unique_ptr<Service> StartSync(Guest& guest, Channel& channel);

}  // namespace troop::sim
