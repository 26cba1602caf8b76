#include "emulator/android/logcat/crash_scanner.h"

#include <memory>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "emulator/android/logcat/report_assembler.h"
#include "emulator/android/logcat/text_log.h"
#include "emulator/error.h"

namespace troop::android {
namespace {

constexpr std::size_t kMostFaults = 100'000;

// A bug report lists each buffer in turn, so the parts of one fault lie far apart.
constexpr std::size_t kReportsToRemember = 256;

}  // namespace

std::vector<LoggedFault> ScanLog(std::string_view text) {
  std::vector<std::pair<std::shared_ptr<Report>, int>> reports;
  ReportAssembler assembler(kReportsToRemember);
  // A log pasted from a web page has no-break spaces. CR ends a line only where LF never does.
  const bool has_line_feeds = text.find('\n') != text.npos;
  std::string plain(text);
  absl::StrReplaceAll({{"\u00a0", " "}, {has_line_feeds ? "" : "\r", "\n"}}, &plain);
  TextLog log(plain);
  for (int line = 1; const std::optional<LogEntry> entry = log.Next(); ++line) {
    ReportAssembler::Update update = assembler.Add(*entry);
    if (!update.is_new) continue;
    if (reports.size() == kMostFaults) {
      throw BadInput(fmt::format("the log tells of more than {} faults", kMostFaults));
    }
    reports.emplace_back(std::move(update.report), line);
  }
  std::vector<LoggedFault> faults;
  faults.reserve(reports.size());
  for (auto& [report, line] : reports) {
    if (!report->survived) faults.push_back({std::exchange(report, {})->ToFault(), line});
  }
  return faults;
}

}  // namespace troop::android
