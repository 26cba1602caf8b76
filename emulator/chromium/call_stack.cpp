#include "emulator/chromium/call_stack.h"

#include <algorithm>

#include <fmt/format.h>

#include "emulator/text.h"

namespace troop::chromium {

StackFrame Locate(const App& app, std::string_view function, std::string_view url, Json position) {
  constexpr std::size_t kLongestName = 1000;
  const std::string address = PublicPart(url);
  return {.function = Abridge(function, kLongestName),
          .file = address.ends_with('/') ? "(index)" : address.substr(address.rfind('/') + 1),
          .line = position["lineNumber"].number() + 1,
          .in_app = app.Owns(url),
          .offset = position["columnNumber"].number() + 1U};
}

std::vector<StackFrame> PausedStack(const App& app, const ScriptUrls& urls, Json pause) {
  std::vector<StackFrame> stack;
  for (const Json frame : pause["callFrames"].items()) {
    // Where a function begins is the same in every sample; where it has got to is not.
    const Json position = frame[frame["functionLocation"] ? "functionLocation" : "location"];
    const auto url = urls.find(position["scriptId"].text());
    stack.push_back(
        Locate(app, frame["functionName"].text(), url == urls.end() ? "" : url->second, position));
  }
  return stack;
}

std::vector<StackFrame> SharedCallers(const std::vector<StackFrame>& first,
                                      const std::vector<StackFrame>& second) {
  const auto shared = std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend());
  return {shared.first.base(), first.end()};
}

std::string Trace(const std::vector<StackFrame>& stack) {
  std::string trace;
  for (const StackFrame& frame : stack) {
    trace +=
        fmt::format("\n    at {} ({}:{})", frame.function.empty() ? "<anonymous>" : frame.function,
                    frame.file, frame.line);
  }
  return trace;
}

}  // namespace troop::chromium
