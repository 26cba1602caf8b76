#pragma once

#include <memory>

#include "emulator/android/proto/emulator_controller.pb.h"
#include "emulator/sim/model/phone.h"
#include "emulator/sim/paint/painter.h"
#include "emulator/sim/wire/rpc.h"

namespace troop::sim {

using ImageFormat = ::android::emulation::control::ImageFormat;

void GetScreenshot(Phone& phone, Painter& painter, const ImageFormat& request,
                   const std::shared_ptr<Call>& call);

// Sends the present picture, then one for each change, until the client cancels.
void StreamScreenshots(Phone& phone, Painter& painter, const ImageFormat& request,
                       const std::shared_ptr<Call>& call);

}  // namespace troop::sim
