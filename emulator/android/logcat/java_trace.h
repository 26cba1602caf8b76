#pragma once

#include <string_view>
#include <vector>

#include "emulator/fault.h"

namespace troop::android {

// Whether the line is `a.b.Class` or `a.b.Class: message`, as the first of a trace is.
bool NamesThrowable(std::string_view line);

// The exception on the first line and its causes, without those that it suppressed.
// Code in the package of `process` is the app's, even if its name is a library's.
std::vector<Cause> ParseJavaTrace(std::string_view trace, std::string_view process);

// The last stack trace in some text, and all that follows it. Empty if there is none.
std::string_view LastJavaTrace(std::string_view text);

}  // namespace troop::android
