#include "emulator/fault.h"

#include <algorithm>

namespace troop {

std::optional<StackFrame> Fault::TopAppFrame() const {
  for (auto cause = causes.rbegin(); cause != causes.rend(); ++cause) {
    const auto frame = std::ranges::find_if(cause->stack, &StackFrame::in_app);
    if (frame != cause->stack.end()) return *frame;
  }
  return std::nullopt;
}

}  // namespace troop
