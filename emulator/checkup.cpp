#include "emulator/checkup.h"

#include <stdexcept>
#include <utility>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/child_process.h"
#include "emulator/patience.h"
#include "emulator/scratch_folder.h"
#include "emulator/text.h"
#include "emulator/this_host.h"

namespace troop {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A value of one character, such as a home of "/", would be found everywhere.
void HideVariable(std::string& text, const char* variable, const char* stand_in) {
  const std::string value(absl::StripSuffix(Variable(variable), "/"));
  if (value.size() > 1) absl::StrReplaceAll({{value, stand_in}}, &text);
}

std::string Publishable(std::string_view words) {
  // An @ after a ? or # may end a password or be in a query, so what is on both sides of it goes.
  static const RE2 kLogin(R"(://(?:[^/\s]*[?#][^/\s]*@\S*|[^/\s]*@))");
  static const RE2 kQuery(R"((://[^\s?#]*)[?#]\S*)");
  static const RE2 kHome(R"(/home/[^/\s]+)");
  std::string text(words);
  HideVariable(text, "TROOP_GRPC_TOKEN", "…");
  HideVariable(text, "TROOP_VNC_PASSWORD", "…");
  HideVariable(text, "HOME", "~");
  text = Printable(text);
  RE2::GlobalReplace(&text, kLogin, "://");
  RE2::GlobalReplace(&text, kQuery, R"(\1)");
  RE2::GlobalReplace(&text, kHome, "~");
  return Abridge(text, 400);
}

Diagnosis Try(const Checkup::Test& test) {
  try {
    return test();
  } catch (const std::exception& error) {
    return Diagnosis::Failed(error.what());
  }
}

}  // namespace

Diagnosis Diagnosis::Ok(std::string detail) { return {Status::kOk, std::move(detail)}; }

Diagnosis Diagnosis::Warning(std::string detail, std::string fix) {
  return {Status::kWarning, std::move(detail), std::move(fix)};
}

Diagnosis Diagnosis::Failed(std::string detail, std::string fix) {
  return {Status::kFailed, std::move(detail), std::move(fix)};
}

Diagnosis Diagnosis::Skipped(std::string why) { return {Status::kSkipped, std::move(why)}; }

Checkup::Checkup(std::string_view subject) : subject_(Publishable(subject)) {}

bool Checkup::Run(std::string name, std::string_view fix, const Test& test) {
  const Clock::time_point began = Clock::now();
  Diagnosis check = Try(test);
  check.took = Clock::now() - began;
  if (check.status == Diagnosis::Status::kFailed && check.fix.empty()) check.fix = fix;
  check.name = std::move(name);
  for (std::string* text : {&check.name, &check.detail, &check.fix}) *text = Publishable(*text);
  return checks_.emplace_back(std::move(check)).status <= Diagnosis::Status::kWarning;
}

bool Checkup::RunIfNeeded(bool needed, std::string name, std::string_view fix, const Test& test) {
  return Run(std::move(name), fix, [&] {
    const Diagnosis check = Try(test);
    const bool excused = !needed && check.status == Diagnosis::Status::kFailed;
    return excused ? Diagnosis::Skipped("not needed here: " + check.detail) : check;
  });
}

void Checkup::Skip(std::string name, std::string why) {
  Run(std::move(name), "", [&] { return Diagnosis::Skipped(std::move(why)); });
}

std::string AskVersion(const std::vector<std::string>& command, int lines) {
  const ScratchFolder folder;
  const std::filesystem::path log = folder.path() / "log";
  const ChildProcess program({.command = command, .output = log, .scratch = folder.path()});
  WaitFor([&] { return program.ExitStatus().has_value(); }, 30s);
  std::vector<std::string> said = absl::StrSplit(ReadFile(log, 1 << 20), '\n', absl::SkipEmpty());
  if (std::ssize(said) > lines) said.resize(lines);
  if (program.ExitStatus() != 0) {
    throw std::runtime_error(
        fmt::format("`{}` failed: {}", fmt::join(command, " "), fmt::join(said, " ")));
  }
  return fmt::to_string(fmt::join(said, ", "));
}

}  // namespace troop
