#pragma once

#include <string>
#include <string_view>

#include "emulator/fault.h"

namespace troop {

// One line that is the same each time that one bug shows: the root cause and the app's top frame,
// without numbers, addresses or quoted data. A fault with no stack is placed by `activity`.
std::string TitleOf(const Fault& fault, std::string_view activity);

}  // namespace troop
