#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troop {

enum class FaultKind {
  kJava,       // an uncaught Java exception
  kNative,     // a fatal signal, or a browser's renderer that crashed
  kAnr,        // Android's "not responding"
  kDeath,      // the process ended while in front, and nothing says why
  kException,  // a web page's uncaught exception or unhandled rejection
  kHang,       // a web page that stopped answering, or a screen that froze
};

inline constexpr auto kFaultNames =
    std::to_array<std::string_view>({"java", "native", "anr", "death", "exception", "hang"});

constexpr std::string_view Name(FaultKind kind) { return kFaultNames.at(static_cast<int>(kind)); }

constexpr bool IsFreeze(FaultKind kind) {
  return kind == FaultKind::kAnr || kind == FaultKind::kHang;
}

struct StackFrame {
  std::string function;  // `a.b.Class.method`, a native symbol or a script's function; may be empty
  std::string file;      // a source file, library or script, without its folders
  int line = 0;
  bool in_app = false;       // the app's own code, not the platform's or a well-known library's
  std::uint64_t offset = 0;  // a script's column, or the place in a native library
  bool operator==(const StackFrame&) const = default;
};

struct Cause {
  std::string type;     // an exception's class or a signal's name; empty for an ANR or a hung page
  std::string message;  // the exception's or abort's message, or an ANR's reason
  std::vector<StackFrame> stack;  // innermost call first
};

// Which Android a device runs. Each part is empty if it is not known.
struct SystemBuild {
  std::string fingerprint;
  std::string incremental;
  std::string milliseconds;  // when it was built, since 1970
};

// Something that went wrong in a process, as a device saw it.
struct Fault {
  FaultKind kind = FaultKind::kJava;
  std::string process;  // empty if the report does not say
  int pid = 0;
  std::string activity;       // the app's last one in front; empty if the device does not know
  std::vector<Cause> causes;  // the outermost first and the root cause last; never empty
  std::string report;         // the platform's own words
  std::string log;            // the device's recent log
  // Why it may not be the app's doing, such as "the whole device stalled"; empty if nothing.
  std::string doubt;
  SystemBuild build;

  // A page lives on after an uncaught exception. After anything else the app must start again.
  bool fatal() const { return kind != FaultKind::kException; }

  // The first frame of the app's own code, looking in the root cause first.
  std::optional<StackFrame> TopAppFrame() const;
};

}  // namespace troop
