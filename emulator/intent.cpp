#include "emulator/intent.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "emulator/shell_words.h"
#include "emulator/text.h"

namespace troop {
namespace {

using Words = std::vector<std::string>;

// In the order of ExtraType.
constexpr auto kExtraFlags = std::to_array<std::string_view>(
    {"--esn", "--es", "--ez", "--ei", "--el", "--ef", "--ed", "--eu", "--ecn", "--eia", "--ela",
     "--efa", "--eda", "--esa", "--eial", "--esal"});
constexpr std::string_view kColumnTypes = "nsbilfd";

void AddIfGiven(Words& words, std::string flag, const std::string& value) {
  if (!value.empty()) words.insert(words.end(), {std::move(flag), value});
}

// `content` splits a binding at every colon that has no backslash before it.
std::string Binding(const Extra& column) {
  std::string binding =
      fmt::format("{}:{}:", column.key, kColumnTypes.at(static_cast<int>(column.type)));
  for (const char letter : column.value) {
    if (letter == ':' || letter == '\\') binding += '\\';
    binding += letter;
  }
  return binding;
}

Words ContentWords(const Intent& request) {
  Words words = {"content", std::string(Name(request.verb)), "--uri", request.data};
  AddIfGiven(words, "--projection", fmt::to_string(fmt::join(request.projection, ":")));
  for (const Extra& column : request.extras) AddIfGiven(words, "--bind", Binding(column));
  AddIfGiven(words, "--where", request.selection);
  AddIfGiven(words, "--sort", request.sort);
  return words;
}

Words AmWords(const Intent& intent) {
  Words words = {"am", std::string(Name(intent.verb))};
  if (intent.verb == Intent::Verb::kStart) {
    // With neither, Android would show a task that a like intent began, and drop this one.
    words.insert(words.end(),
                 {"-W", intent.keeps_task ? "--activity-single-top" : "--activity-clear-task"});
  } else if (intent.verb == Intent::Verb::kBroadcast) {
    // Android would otherwise skip a stopped app, and give a stuck receiver a whole minute. An old
    // `am` has no name for the second flag.
    constexpr auto kStoppedAppsAndForeground = "0x10000020";
    words.insert(words.end(), {"-f", kStoppedAppsAndForeground});
  }
  std::ranges::move(IntentWords(intent), std::back_inserter(words));
  return words;
}

std::string_view LastName(std::string_view dotted) { return dotted.substr(dotted.rfind('.') + 1); }

}  // namespace

Words IntentWords(const Intent& intent) {
  Words words;
  // Android 5.0 has no -p. A last word names the package too, but would fill in a missing action.
  const bool package_last = intent.component.empty() && !intent.action.empty();
  if (intent.component.empty()) {
    if (!package_last) AddIfGiven(words, "-p", intent.package);
  } else {
    const bool own = intent.component.starts_with(intent.package + '.');
    AddIfGiven(words, "-n",
               intent.package + '/' + intent.component.substr(own ? intent.package.size() : 0));
  }
  AddIfGiven(words, "-a", intent.action);
  for (const std::string& category : intent.categories) AddIfGiven(words, "-c", category);
  AddIfGiven(words, "-d", intent.data);
  AddIfGiven(words, "-t", intent.type);
  for (const Extra& extra : intent.extras) {
    words.emplace_back(kExtraFlags.at(static_cast<int>(extra.type)));
    words.push_back(extra.key);
    if (extra.type != ExtraType::kNull) words.push_back(extra.value);
  }
  if (package_last && !intent.package.empty()) words.push_back(intent.package);
  return words;
}

Words CommandWords(const Intent& intent) {
  return intent.for_provider() ? ContentWords(intent) : AmWords(intent);
}

std::string AdbCommand(const Intent& intent) {
  return "adb shell " + RelayedShellLine(CommandWords(intent));
}

std::string Caption(const Intent& intent) {
  constexpr std::size_t kLongestData = 60;
  const std::string data = Abridge(Printable(intent.data), kLongestData);
  if (intent.for_provider()) return fmt::format("{} {}", Name(intent.verb), data);
  if (intent.component.empty()) return "open " + data;

  Words parts;
  if (!intent.action.empty()) parts.emplace_back(LastName(intent.action));
  if (!data.empty()) parts.push_back(data);
  if (!intent.extras.empty()) {
    // The last one is the one that a sweep varies.
    const auto& [key, type, value] = intent.extras.back();
    const std::size_t others = intent.extras.size() - 1;
    parts.push_back(
        fmt::format("{}={}{}", Printable(LastName(key)),
                    type == ExtraType::kNull ? "null" : '"' + Abridge(Printable(value), 20) + '"',
                    others > 0 ? fmt::format(" and {} more", others) : ""));
  }
  if (parts.empty()) parts.emplace_back("a null intent");
  return fmt::format("{} {} with {}", Name(intent.verb), LastName(intent.component),
                     fmt::join(parts, ", "));
}

}  // namespace troop
