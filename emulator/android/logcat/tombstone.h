#pragma once

#include <string>
#include <string_view>

#include "emulator/fault.h"

namespace troop::android {

// Whether the line is a frame of a backtrace: `#00 pc 1d1a0  /system/lib64/libc.so (strlen+16)`.
bool IsNativeFrame(std::string_view line);

// The signal, message and frames in a `Fatal signal` line, a tombstone's first thread, or both.
Cause ParseTombstone(std::string_view text, std::string_view process);

// SIGSEGV for "Segmentation fault", and so on. Words that it does not know stay as they are.
std::string SignalNamed(std::string_view description);

}  // namespace troop::android
