#include "emulator/android/logcat/report.h"

#include "emulator/android/logcat/cursor.h"
#include "emulator/android/logcat/java_trace.h"
#include "emulator/android/logcat/tombstone.h"
#include "emulator/text.h"

namespace troop::android {
namespace {

std::string_view WithoutJavaHeader(std::string_view body) {
  Cursor lines(body);
  for (Cursor ahead = lines; !ahead.done(); lines = ahead) {
    const std::string_view line = TrimBlanks(ahead.Line());
    const bool is_header = line.empty() || Contains(line, "FATAL EXCEPTION") ||
                           line.starts_with("Process: ") || line.starts_with("PID: ");
    if (!is_header) break;
  }
  return lines.rest();
}

Cause ParseAnr(std::string_view body) {
  Cursor text(body);
  return {.message = std::string(text.SkipPast("Reason: ") ? text.Line() : "")};
}

std::vector<Cause> ParseCauses(const Fault& fault) {
  if (fault.kind == FaultKind::kNative) return {ParseTombstone(fault.report, fault.process)};
  if (fault.kind == FaultKind::kAnr) return {ParseAnr(fault.report)};
  return ParseJavaTrace(WithoutJavaHeader(fault.report), fault.process);
}

}  // namespace

Fault Report::ToFault() const {
  Fault fault{.kind = kind,
              .process = ValidUtf8(process),
              .pid = pid,
              .activity = ValidUtf8(activity),
              .report = ValidUtf8(signal + body)};
  fault.causes = ParseCauses(fault);
  if (Cause& cause = fault.causes.front(); cause.type.empty() && cause.message.empty()) {
    cause.type = ValidUtf8(summary.type);
    cause.message = ValidUtf8(summary.message);
  }
  if (body.empty()) fault.report += ValidUtf8(event);
  return fault;
}

}  // namespace troop::android
