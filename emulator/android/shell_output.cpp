#include "emulator/android/shell_output.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include "emulator/text.h"

namespace troop::android {
namespace {

std::string Component(const std::string& package, const std::string& name) {
  return package + '/' + (name.starts_with('.') ? package : "") + name;
}

std::optional<std::string> FindComponent(const std::string& output, const RE2& pattern) {
  std::string package;
  std::string name;
  if (!RE2::PartialMatch(output, pattern, &package, &name)) return std::nullopt;
  return Component(package, name);
}

std::optional<std::string> Find(const std::string& output, const RE2& pattern) {
  std::string found;
  if (!RE2::PartialMatch(output, pattern, &found)) return std::nullopt;
  return found;
}

}  // namespace

std::string Excerpt(const std::string& output) {
  std::string line = Printable(output);
  absl::RemoveExtraAsciiWhitespace(&line);
  return Abridge(line, 300);
}

std::string WithoutLinkerWarnings(const std::string& output) {
  static const RE2 kWarnings(R"((?:WARNING: linker: .*\n)*)");
  re2::StringPiece rest(output);
  RE2::Consume(&rest, kWarnings);
  return std::string(rest);
}

std::string ParseComplaint(const std::string& output) {
  static const RE2 kComplaint(
      R"((?m)^(?:Error: |\[ERROR\] |Security exception: |[\w.$]+Exception: )(.+))", RE2::Latin1);
  const std::string complaint = Excerpt(Find(output, kComplaint).value_or(output));
  return complaint.empty() ? "the command failed without a word" : complaint;
}

std::optional<std::string> ParseResumedActivity(const std::string& output) {
  static const RE2 kResumed(R"(ResumedActivity[:=].*?Record\{[^/\n]* ([\w.]+)/([^\s}]+))");
  static const RE2 kFocused(R"(mFocused(?:App|Activity)[:=].*?Record\{[^/\n]* ([\w.]+)/([^\s}]+))");
  const auto resumed = FindComponent(output, kResumed);
  return resumed ? resumed : FindComponent(output, kFocused);
}

bool ParseStopped(const std::string& output, const std::string& package) {
  const RE2 record(R"(Hist +#\d+: [^/\n]* )" + RE2::QuoteMeta(package) +
                   R"(/(?s:.*?)\n +state=(\w+))");
  re2::StringPiece rest(output);
  for (std::string state; RE2::FindAndConsume(&rest, record, &state);) {
    if (state != "STOPPED" && state != "DESTROYED" && state != "INITIALIZING") return false;
  }
  return true;
}

std::optional<std::string> ParseActivityProcess(const std::string& output,
                                                const std::string& package) {
  return Find(output, RE2("packageName=" + RE2::QuoteMeta(package) + R"( processName=(\S+))"));
}

std::optional<int> ParsePid(const std::string& output, const std::string& process) {
  const RE2 row(R"((?m)^\S+ +(\d+) .* )" + RE2::QuoteMeta(process) + "$");
  return ParseNumber(Find(output, row).value_or(""));
}

std::optional<bool> ParseAwake(const std::string& output) {
  static const RE2 kState(R"(\b(?:mWakefulness|mAwake)=(\w+))");
  const auto state = Find(output, kState);
  if (!state) return std::nullopt;
  return state == "Awake" || state == "true";
}

bool ParseKeyboardShown(const std::string& output) {
  return output.find("mInputShown=true") != std::string::npos;
}

std::optional<bool> ParseLocked(const std::string& output) {
  static const RE2 kState(R"(\b(?:m|is)KeyguardShowing=(\w+))");
  const auto state = Find(output, kState);
  if (!state) return std::nullopt;
  return state == "true";
}

// An override is printed after the physical value, so these take the last match.

std::optional<Size> ParseSize(const std::string& output) {
  static const RE2 kSize(R"((?s).*size: ([1-9]\d{0,4})x([1-9]\d{0,4})\b)");
  Size size;
  if (!RE2::PartialMatch(output, kSize, &size.width, &size.height)) return std::nullopt;
  return size;
}

std::optional<int> ParseDensity(const std::string& output) {
  static const RE2 kDensity(R"((?s).*density: ([1-9]\d{0,3})\b)");
  int density = 0;
  if (!RE2::PartialMatch(output, kDensity, &density)) return std::nullopt;
  return density;
}

std::vector<std::string> ParsePackages(const std::string& output) {
  static const RE2 kPackage(R"((?m)^package:([\w.]+))");
  std::vector<std::string> packages;
  re2::StringPiece rest(output);
  for (std::string package; RE2::FindAndConsume(&rest, kPackage, &package);) {
    packages.push_back(package);
  }
  return packages;
}

std::vector<std::string> ParseApkPaths(const std::string& output) {
  static const RE2 kPath(R"((?m)^package:(/[^\r\n]+))");
  // These hold what one ABI, density or language needs.
  static const RE2 kConfigSplit(R"(/split_(?:[^/]+\.)?config\.\w+\.apk$)");
  std::vector<std::string> paths;
  re2::StringPiece rest(output);
  for (std::string path; RE2::FindAndConsume(&rest, kPath, &path);) {
    if (!RE2::PartialMatch(path, kConfigSplit)) paths.push_back(path);
  }
  return paths;
}

std::optional<int> ParseNumber(const std::string& output) {
  static const RE2 kNumber(R"((?m)^(\d+)\b)");
  int number = 0;
  if (!RE2::PartialMatch(output, kNumber, &number)) return std::nullopt;
  return number;
}

std::optional<std::vector<std::string>> ParseActivities(const std::string& output,
                                                        const std::string& package) {
  const RE2 line("(?m)^" + RE2::QuoteMeta(package) + R"(/(\S+))");
  std::vector<std::string> activities;
  re2::StringPiece rest(output);
  for (std::string name; RE2::FindAndConsume(&rest, line, &name);) {
    activities.push_back(Component(package, name));
  }
  if (activities.empty() && output.find("No activities found") == std::string::npos) {
    return std::nullopt;
  }
  return activities;
}

std::optional<std::string> ParseStartError(const std::string& output) {
  static const RE2 kError(R"((?m)^((?:Error: |Security exception: |[\w.]+Exception: ).*))");
  return Find(output, kError);
}

}  // namespace troop::android
