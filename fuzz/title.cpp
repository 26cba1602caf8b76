#include "fuzz/title.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/text.h"

namespace troop {
namespace {

// The first line of a message, without what differs from one time to the next.
std::string Masked(std::string_view message) {
  // Quotes hold data, except where they name the property or method that was missing.
  static const RE2 kName(R"(\b(reading|setting|property|method|field|execute|on) '([^']*)')");
  static const RE2 kQuoted(R"(".*("|$)|\B'.*('|$))");
  static const RE2 kAddress(R"(\b[a-z]+://\S+)");
  static const RE2 kNumber(
      R"(-?\b(0x[[:xdigit:]]+|[[:xdigit:]]*\d[[:xdigit:]]*([.-][[:xdigit:]]+)*(ms|s)?)\b)");
  constexpr std::size_t kLongest = 100;

  std::string line = ValidUtf8(message.substr(0, message.find('\n')));
  RE2::GlobalReplace(&line, kName, R"(\1 `\2`)");
  RE2::GlobalReplace(&line, kQuoted, "…");
  RE2::GlobalReplace(&line, kAddress, "URL");
  RE2::GlobalReplace(&line, kNumber, "N");
  return Abridge(line, kLongest);
}

std::string Joined(std::string_view first, std::string_view separator, std::string_view second) {
  if (first.empty() || second.empty()) return std::string(first.empty() ? second : first);
  return fmt::format("{}{}{}", first, separator, second);
}

std::string What(const Fault& fault) {
  const Cause& root = fault.causes.back();
  const std::string_view type = std::string_view(root.type).substr(root.type.rfind('.') + 1);
  switch (fault.kind) {
    case FaultKind::kAnr:
      // The brackets hold window ids, timings and whichever event happened to be waiting.
      return Joined("ANR", ": ", Masked(root.message.substr(0, root.message.find(" ("))));
    case FaultKind::kHang:
      return "Page hung";
    case FaultKind::kDeath:
      if (root.stack.empty()) return "Process died";
      break;
    case FaultKind::kException:
      // Nearly all of a page's errors are TypeErrors, in functions with minified names.
      return Joined(root.type, ": ", Masked(root.message));
    case FaultKind::kJava:
    case FaultKind::kNative:
      break;
  }
  return Joined(type, ": ", fault.TopAppFrame() ? "" : Masked(root.message));
}

std::optional<StackFrame> Culprit(const Fault& fault) {
  const std::vector<StackFrame>& stack = fault.causes.back().stack;
  if (fault.kind == FaultKind::kHang) {
    // A loop is caught at any depth; only the way into it is always the same.
    const auto entry = std::find_if(stack.rbegin(), stack.rend(), std::mem_fn(&StackFrame::in_app));
    if (entry != stack.rend()) return *entry;
  }
  if (auto frame = fault.TopAppFrame()) return frame;
  if (stack.empty()) return std::nullopt;
  return stack.front();
}

std::string Where(const Fault& fault, std::string_view activity) {
  const std::optional<StackFrame> frame = Culprit(fault);
  if (!frame) return fault.kind == FaultKind::kException ? "" : std::string(activity);
  if (fault.kind == FaultKind::kNative) return Joined(frame->file, " ", frame->function);
  return frame->function.empty() ? frame->file : frame->function;
}

}  // namespace

std::string TitleOf(const Fault& fault, std::string_view activity) {
  constexpr std::size_t kLongest = 240;
  const std::string title = Printable(Joined(What(fault), " in ", Where(fault, activity)));
  return title.empty() ? "Unnamed fault" : Abridge(title, kLongest);
}

}  // namespace troop
