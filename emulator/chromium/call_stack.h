#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/chromium/json.h"
#include "emulator/chromium/page.h"
#include "emulator/fault.h"

// A page's call stacks, from what DevTools says of them.
namespace troop::chromium {

using ScriptUrls = std::map<std::string, std::string, std::less<>>;  // by id

// `position` has a line and a column, each from 0.
StackFrame Locate(const App& app, std::string_view function, std::string_view url, Json position);

// From a Debugger.paused event.
std::vector<StackFrame> PausedStack(const App& app, const ScriptUrls& urls, Json pause);

// The calls that two stacks were both inside. Over many samples, they end at the endless loop.
std::vector<StackFrame> SharedCallers(const std::vector<StackFrame>& first,
                                      const std::vector<StackFrame>& second);

// As a browser prints it, with a line break before each call.
std::string Trace(const std::vector<StackFrame>& stack);

}  // namespace troop::chromium
