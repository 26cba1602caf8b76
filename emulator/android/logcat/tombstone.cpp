#include "emulator/android/logcat/tombstone.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "emulator/android/logcat/cursor.h"

namespace troop::android {
namespace {

bool IsAppCode(std::string_view path, std::string_view process) {
  if (!path.starts_with("/data/") && !path.starts_with("/mnt/expand/")) return false;
  if (!process.empty() && Contains(path, Cursor(process).Until(":"))) return true;
  // The platform's compiled code and its updates are installed there too.
  constexpr std::array kPlatformMarks = {"/system@", "/apexdata/", "/com.android.",
                                         "/com.google.android."};
  return std::ranges::none_of(kPlatformMarks,
                              [&](std::string_view mark) { return Contains(path, mark); });
}

// `#00 pc 1d1a0  path (offset 0x1000) (symbol+16) (BuildId: 1f)`, where each bracket is optional.
StackFrame ParseFrame(std::string_view line, std::string_view process) {
  Cursor text(Cursor(line).Until(" (BuildId: "));
  text.SkipPast(" pc ");
  const std::string_view pc = text.Word();
  std::uint64_t offset = 0;
  std::from_chars(pc.begin(), pc.end(), offset, 16);
  const std::string_view path = text.SkipSpaces().Until(" (");
  while (text.Skip("offset 0x") || text.Skip("deleted)")) text.Until(" (");
  std::string_view symbol = text.rest();
  if (symbol.ends_with(')')) symbol.remove_suffix(1);
  if (const std::size_t plus = symbol.rfind('+'); WholeNumber(symbol.substr(plus + 1))) {
    symbol = symbol.substr(0, plus);
  }
  // A library that is loaded straight from its package is `base.apk!libname.so`.
  return {.function = std::string(symbol),
          .file = std::string(path.substr(path.find_last_of("/!") + 1)),
          .in_app = IsAppCode(path, process),
          .offset = offset};
}

}  // namespace

bool IsNativeFrame(std::string_view line) {
  Cursor text(TrimBlanks(line));
  return text.Skip("#") && text.Number() && text.Word() == "pc";
}

Cause ParseTombstone(std::string_view text, std::string_view process) {
  Cause cause;
  for (Cursor lines(text); !lines.done();) {
    Cursor line(TrimBlanks(lines.Line()));
    if (IsNativeFrame(line.rest())) {
      cause.stack.push_back(ParseFrame(line.rest(), process));
    } else if ((line.Skip("signal ") || line.Skip("Fatal signal ")) && line.SkipPast("(")) {
      cause.type = line.Until(")");
    } else if (line.Skip("Abort message: '")) {
      cause.message = line.rest();
      if (cause.message.ends_with('\'')) cause.message.pop_back();
    } else if (line.Skip("Cause: ") && cause.message.empty()) {
      cause.message = line.rest();
    }
  }
  return cause;
}

std::string SignalNamed(std::string_view description) {
  // Bionic's words, which are not the host's.
  constexpr auto kSignals = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"Aborted", "SIGABRT"},
      {"Bad system call", "SIGSYS"},
      {"Bus error", "SIGBUS"},
      {"Floating point exception", "SIGFPE"},
      {"Illegal instruction", "SIGILL"},
      {"Segmentation fault", "SIGSEGV"},
      {"Stack fault", "SIGSTKFLT"},
      {"Trap", "SIGTRAP"},
  });
  for (const auto& [words, name] : kSignals) {
    if (words == description) return std::string(name);
  }
  return std::string(description);
}

}  // namespace troop::android
