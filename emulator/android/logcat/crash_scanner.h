#pragma once

#include <string_view>
#include <vector>

#include "emulator/fault.h"

namespace troop::android {

struct LoggedFault {
  Fault fault;
  int line = 0;  // where its report begins, from 1
};

// Every fault of any process in a saved log or tombstone, in the order of their first lines.
// Throws BadInput if there are over 100,000.
std::vector<LoggedFault> ScanLog(std::string_view text);

}  // namespace troop::android
