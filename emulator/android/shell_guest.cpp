#include "emulator/android/shell_guest.h"

#include <algorithm>
#include <sstream>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <pugixml.hpp>

#include "emulator/android/display.h"
#include "emulator/android/gesture.h"
#include "emulator/android/shell_output.h"
#include "emulator/error.h"

namespace troop::android {
namespace {

constexpr auto kDumpPath = "/data/local/tmp/troop-screen.xml";
constexpr std::size_t kMaxText = 500;  // old devices take 4 kB in one command

// After a failure the last dump's file is still there, and the exit status is still 0.
bool LoadDump(const Adb& adb, pugi::xml_document& document) {
  const std::string said = adb.Shell({"uiautomator", "dump", kDumpPath}).output;
  if (said.find("dumped to") == std::string::npos) return false;
  const std::string xml = adb.Shell({"cat", kDumpPath}).output;
  adb.Shell({"rm", "-f", kDumpPath});  // it may hold what was typed
  return document.load_buffer(xml.data(), xml.size()) && !document.child("hierarchy").empty();
}

// Adds what the agent would have said about the display.
void Annotate(const Adb& adb, pugi::xml_node hierarchy) {
  const auto set = [&](const char* name, const auto& value) {
    hierarchy.remove_attribute(name);
    hierarchy.append_attribute(name) = value;
  };
  if (const auto size = ParseSize(adb.Shell({"wm", "size"}).output)) {
    const Size turned = Turned(*size, hierarchy.attribute("rotation").as_int());
    set("width", turned.width);
    set("height", turned.height);
  }
  if (const auto density = ParseDensity(adb.Shell({"wm", "density"}).output)) {
    set("density", *density);
  }
  const std::string activities = adb.Shell({"dumpsys", "activity", "activities"}).output;
  if (const auto activity = ParseResumedActivity(activities)) set("activity", activity->c_str());
  if (const auto locked = ParseLocked(activities)) set("locked", *locked);
}

// A dump has the active window alone, so these stand in for the others, a little larger than most.
void AddUnlistedWindows(const Adb& adb, pugi::xml_node hierarchy) {
  const int width = hierarchy.attribute("width").as_int();
  const int height = hierarchy.attribute("height").as_int();
  const auto cover_from = [&](int top, const char* package) {
    pugi::xml_node window = hierarchy.append_child("node");
    window.append_attribute("package") = package;
    window.append_attribute("bounds") = fmt::format("[0,{}][{},{}]", top, width, height).c_str();
  };
  if (ParseKeyboardShown(adb.Shell({"dumpsys", "input_method"}).output)) {
    cover_from(height > width ? height / 2 : height / 3, "com.android.inputmethod");
  }
  constexpr int kNavigationBarDp = 48;
  const int density = hierarchy.attribute("density").as_int();
  cover_from(height - kNavigationBarDp * density / 160, "com.android.systemui");
}

// `input text` types a space for %s, and has no way to escape that.
std::vector<std::string> TypablePieces(const std::string& text) {
  return absl::StrSplit(absl::StrReplaceAll(text, {{"%s", "%\ns"}}), '\n', absl::SkipEmpty());
}

}  // namespace

ShellGuest::ShellGuest(DeviceThreads& threads, Adb adb) : threads_(threads), adb_(std::move(adb)) {}

void ShellGuest::Read(std::uint32_t /*barrier*/, OnAnswer on_answer) {
  Run([this] { return Answer{.screen = Dump()}; }, std::move(on_answer));
}

void ShellGuest::Type(std::uint32_t /*barrier*/, const Action& action, OnAnswer on_answer) {
  const auto type = [this, action]() -> Answer {
    // `input` has one finger, and takes too long to start for the second half of a double tap.
    if (action.kind == ActionKind::kPinch || action.kind == ActionKind::kDoubleTap) {
      return {.refusal = fmt::format("a {} needs the agent", Name(action.kind))};
    }
    return {.delivered = Deliver(action)};
  };
  Run(type, std::move(on_answer));
}

void ShellGuest::Ping(std::uint32_t /*barrier*/, OnAnswer on_answer) {
  const auto ping = [this] {
    adb_.Shell({"echo"});
    return Answer{};
  };
  Run(ping, std::move(on_answer));
}

void ShellGuest::Run(std::function<Answer()> work, OnAnswer on_answer) {
  threads_.PostBlocking([this, alive = std::weak_ptr(alive_), work = std::move(work),
                         on_answer = std::move(on_answer)] {
    if (alive.expired()) return;
    Answer answer;
    try {
      answer = work();
    } catch (const TimedOut&) {
      adb_.Shell({"echo"});  // a hung app holds up both tools, but not the shell
    }
    threads_.Post(std::bind_front(on_answer, std::move(answer)));
  });
}

ScreenRead ShellGuest::Dump() {
  pugi::xml_document document;
  const bool dumped = LoadDump(adb_, document);
  const bool awake = ParseAwake(adb_.Shell({"dumpsys", "power"}).output).value_or(true);
  if (!dumped && awake) return {.status = ScreenRead::Status::kUnavailable};
  // A display that is off may have no tree, and the caller must still learn to wake it.
  if (!dumped) document.load_string("<hierarchy/>");

  pugi::xml_node hierarchy = document.child("hierarchy");
  Annotate(adb_, hierarchy);
  AddUnlistedWindows(adb_, hierarchy);
  hierarchy.append_attribute("awake") = awake;

  longest_field_ = 0;
  for (const pugi::xpath_node& field :
       document.select_nodes("//node[@password='true' or contains(@class, 'EditText') or "
                             "contains(@class, 'AutoComplete')]")) {
    pugi::xml_attribute text = field.node().attribute("text");
    longest_field_ = std::max(longest_field_, std::string_view(text.value()).size());
    if (field.node().attribute("password").as_bool()) text = "";
  }

  std::ostringstream xml;
  document.save(xml, "", pugi::format_raw);
  if (xml.view() == last_xml_) return {.status = ScreenRead::Status::kUnchanged, .settled = true};
  last_xml_ = xml.view();
  return {.status = ScreenRead::Status::kChanged, .settled = true, .xml = last_xml_};
}

bool ShellGuest::Deliver(const Action& action) const {
  if (IsGesture(action.kind)) return Touch(action);
  if (action.kind == ActionKind::kText) return SetText(action.strokes.front().from, action.text);
  return Input({"keyevent", std::to_string(static_cast<int>(action.key))});
}

// A long press is a swipe that goes nowhere.
bool ShellGuest::Touch(const Action& action) const {
  using std::to_string;
  const auto [from, to] = action.strokes.front();
  if (action.kind == ActionKind::kTap) return Input({"tap", to_string(from.x), to_string(from.y)});
  return Input({"swipe", to_string(from.x), to_string(from.y), to_string(to.x), to_string(to.y),
                to_string(action.duration.count())});
}

bool ShellGuest::SetText(Point field, std::string text) const {
  constexpr auto kMoveToEnd = "123";
  std::vector<std::string> erase = {"keyevent", kMoveToEnd};
  erase.insert(erase.end(), std::min(longest_field_, kMaxText),
               std::to_string(static_cast<int>(Key::kBackspace)));
  // `input text` would press Enter for a line feed, and Tab for a tab.
  std::erase_if(text, std::not_fn(absl::ascii_isprint));
  return Input({"tap", std::to_string(field.x), std::to_string(field.y)}) && Input(erase) &&
         std::ranges::all_of(TypablePieces(text.substr(0, kMaxText)),
                             [this](const std::string& piece) { return Input({"text", piece}); });
}

bool ShellGuest::Input(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "input");
  const ShellResult result = adb_.Shell(arguments);
  if (result.output.find("INJECT_EVENTS") != std::string::npos) {
    throw BadInput(std::string(kInputForbidden));
  }
  return !result.failed();
}

}  // namespace troop::android
