#include "emulator/sim/guest/intent_arguments.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "emulator/sim/guest/java.h"

namespace troop::sim {
namespace {

using Convert = std::string (*)(std::string_view);

std::string AsItIs(std::string_view text) { return std::string(text); }

std::string Boolean(std::string_view text) {
  const std::string word = LowerCase(std::string(text));
  if (word == "true" || word == "t") return "true";
  if (word == "false" || word == "f") return "false";
  try {
    return DecodeInt(word) == "0" ? "false" : "true";
  } catch (const JavaException&) {
    throw IllegalArgument("Invalid boolean value: " + word);
  }
}

void SetComponent(Intent& intent, std::string_view flat) {
  if (!intent.SetComponent(flat))
    throw IllegalArgument(fmt::format("Bad component name: {}", flat));
}

std::string ComponentName(std::string_view text) {
  Intent named;
  SetComponent(named, text);
  return named.package + '/' + named.component;
}

template <Convert kConvert>
std::string Each(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view item : JavaSplit(text, ',')) items.push_back(kConvert(item));
  return fmt::to_string(fmt::join(items, ","));
}

// A comma after a backslash divides nothing, and the backslash stays.
std::string Strings(std::string_view text) {
  while (text.ends_with(',') && !text.ends_with("\\,")) text.remove_suffix(1);
  return std::string(text);
}

bool TakeExtra(Job& job, Intent& intent, const std::string& option) {
  struct Form {
    std::string_view type;
    Convert convert;
  };
  static const std::map<std::string_view, Form> kForms = {
      {"-e", {"string", AsItIs}},
      {"--es", {"string", AsItIs}},
      {"--esn", {"null", nullptr}},
      {"--ez", {"boolean", Boolean}},
      {"--ei", {"int", DecodeInt}},
      {"--el", {"long", ParseLong}},
      {"--ef", {"float", ParseReal}},
      {"--ed", {"double", ParseReal}},
      {"--eu", {"uri", AsItIs}},
      {"--ecn", {"component", ComponentName}},
      {"--eia", {"int-array", Each<DecodeInt>}},
      {"--ela", {"long-array", Each<ParseLong>}},
      {"--efa", {"float-array", Each<ParseReal>}},
      {"--eda", {"double-array", Each<ParseReal>}},
      {"--esa", {"string-array", Strings}},
      {"--eial", {"int-list", Each<DecodeInt>}},
      {"--elal", {"long-list", Each<ParseLong>}},
      {"--efal", {"float-list", Each<ParseReal>}},
      {"--edal", {"double-list", Each<ParseReal>}},
      {"--esal", {"string-list", Strings}}};
  const auto found = kForms.find(option);
  if (found == kForms.end()) return false;
  const auto [type, convert] = found->second;
  const std::string key = job.Required();
  intent.extras[key] = {type, convert == nullptr ? "" : convert(job.Required())};
  return true;
}

bool TakeFlag(Intent& intent, const std::string& option) {
  static const std::map<std::string_view, std::uint32_t> kFlags = {
      {"--activity-brought-to-front", 0x400000},
      {"--activity-clear-task", kClearTask},
      {"--activity-clear-top", 0x4000000},
      {"--activity-clear-when-task-reset", 0x80000},
      {"--activity-exclude-from-recents", 0x800000},
      {"--activity-launched-from-history", 0x100000},
      {"--activity-match-external", 0x800},
      {"--activity-multiple-task", 0x8000000},
      {"--activity-no-animation", 0x10000},
      {"--activity-no-history", 0x40000000},
      {"--activity-no-user-action", 0x40000},
      {"--activity-previous-is-top", 0x1000000},
      {"--activity-reorder-to-front", 0x20000},
      {"--activity-reset-task-if-needed", kResetTaskIfNeeded},
      {"--activity-single-top", kSingleTop},
      {"--activity-task-on-home", 0x4000},
      {"--debug-log-resolution", 0x8},
      {"--exclude-stopped-packages", 0x10},
      {"--grant-persistable-uri-permission", 0x40},
      {"--grant-prefix-uri-permission", 0x80},
      {"--grant-read-uri-permission", 0x1},
      {"--grant-write-uri-permission", 0x2},
      {"--include-stopped-packages", kIncludeStoppedPackages},
      {"--receiver-foreground", 0x10000000},
      {"--receiver-include-background", kIncludeBackground},
      {"--receiver-no-abort", 0x8000000},
      {"--receiver-registered-only", 0x40000000},
      {"--receiver-replace-pending", 0x20000000}};
  const auto found = kFlags.find(option);
  if (found != kFlags.end()) intent.flags |= found->second;
  return found != kFlags.end();
}

bool TakePart(Job& job, Intent& intent, const std::string& option) {
  if (option == "-a") {
    intent.action = job.Required();
  } else if (option == "-d") {
    intent.data = job.Required();
  } else if (option == "-t") {
    intent.type = job.Required();
  } else if (option == "-c") {
    const std::string name = job.Required();
    if (std::ranges::count(intent.categories, name) == 0) intent.categories.push_back(name);
  } else if (option == "-n") {
    SetComponent(intent, job.Required());
  } else if (option == "-p") {
    const std::string package = job.Required();
    if (intent.component.empty()) intent.package = package;
  } else if (option == "-f") {
    intent.flags = std::stoi(DecodeInt(job.Required()));  // in place of any so far
  } else {
    return false;
  }
  return true;
}

// A last word is a URI, a component or a package, and fills in what the options left out.
void FillIn(Intent& intent, const std::string& word) {
  if (word.find(':') != std::string::npos) {
    if (!intent.action) intent.action = "android.intent.action.VIEW";
    if (!intent.data && !intent.type) intent.data = word;
    return;
  }
  if (!intent.action && intent.categories.empty()) intent.categories = {kCategoryLauncher};
  if (!intent.action) intent.action = kActionMain;
  if (intent.component.empty() && !intent.SetComponent(word)) intent.package = word;
}

}  // namespace

void TakeIntent(Job& job, Intent& intent,
                const std::function<bool(const std::string&)>& own_option) {
  intent.words = job.arguments();
  while (const auto option = job.NextOption()) {
    if (!TakePart(job, intent, *option) && !TakeExtra(job, intent, *option) &&
        !TakeFlag(intent, *option) && !own_option(*option)) {
      throw IllegalArgument("Unknown option: " + *option);
    }
  }
  if (!job.arguments().empty()) FillIn(intent, job.Next());
  if (intent.IsLike({}) && intent.package.empty()) throw IllegalArgument("No intent supplied");
}

}  // namespace troop::sim
