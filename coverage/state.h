#pragma once

#include <cstdint>

#include "emulator/screen.h"

namespace troop {

using StateId = std::uint64_t;

// A screen's activity and the kinds of widget that can be acted on there. Text, position and the
// length of a list make no new state, nor do the keyboard and the system's bars.
StateId StateOf(const Screen& screen);

}  // namespace troop
