#pragma once

#include <memory>
#include <string_view>

#include "emulator/sim/guest/channel.h"
#include "emulator/sim/guest/guest.h"

namespace troop::sim {

enum class Framing {
  kRaw,      // adb's `shell:` and `exec:`, with both outputs mixed and no exit status
  kPackets,  // adb's `shell,v2:`
};

// Runs a script on the device and closes the channel at its end.
std::unique_ptr<Service> StartShell(Guest& guest, Channel& channel, Framing framing,
                                    std::string_view script);

}  // namespace troop::sim
