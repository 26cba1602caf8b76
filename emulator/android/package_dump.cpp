#include "emulator/android/package_dump.h"

#include <re2/re2.h>

#include "emulator/android/logcat/cursor.h"
#include "emulator/android/properties.h"
#include "emulator/android/shell_output.h"

namespace troop::android {
namespace {

// The text after a heading, up to the next line that is indented no further than the heading.
Cursor TakeBlock(Cursor& text, std::string_view heading) {
  const std::string_view start = text.rest();
  for (Cursor ahead = text; !ahead.done(); text = ahead) {
    if (ahead.Line().find_first_not_of(' ') <= heading.find_first_not_of(' ')) break;
  }
  return Cursor(start.substr(0, start.size() - text.rest().size()));
}

// NAME: granted=true, flags=[ USER_SET|SYSTEM_FIXED ]
void AddPermission(Cursor line, PackageDump& dump) {
  const std::string name(line.Until(": granted="));
  const bool fixed = Contains(line.rest(), "SYSTEM_FIXED") || Contains(line.rest(), "POLICY_FIXED");
  if (!line.done() && !fixed) dump.permissions[name] = line.Skip("true");
}

void AddUser(Cursor heading, Cursor block, PackageDump& dump) {
  // 0 leaves it to the manifest, 1 is enabled, and the rest are ways of being disabled.
  const int enabled = heading.SkipPast(" enabled=") ? heading.Number().value_or(0) : 0;
  if (enabled != 0) dump.state.application = enabled == 1;
  // Android 5 indents a list's components no further than its heading, but only they lack a blank.
  for (std::string_view list; !block.done();) {
    const std::string_view line = TrimBlanks(block.Line());
    if (line.ends_with(':')) {
      list = line;
    } else if (list == "runtime permissions:") {
      AddPermission(Cursor(line), dump);
    } else if (list.ends_with("abledComponents:") && !line.empty() && !Contains(line, " ")) {
      dump.state.components[std::string(line)] = list == "enabledComponents:";
    }
  }
}

// Since Android 12, these headings fall to the margin in the middle of a user's block.
std::string WithLibrariesIndented(std::string output) {
  static const RE2 kHeading(R"(\n +\n(\S+ (?:legacy )?overlay paths:))");
  RE2::GlobalReplace(&output, kHeading, "\n      \\1");
  return output;
}

}  // namespace

PackageDump ParsePackageDump(const std::string& output, int user) {
  const std::string user_heading = "User " + std::to_string(user) + ':';
  PackageDump dump;
  bool wanted = false;
  const std::string indented = WithLibrariesIndented(output);
  for (Cursor text(indented); !text.done();) {
    const std::string_view line = text.Line();
    // Apps that share a user ID have their permissions under it.
    if (!line.empty() && line[0] != ' ') wanted = line == "Packages:" || line == "Shared users:";
    if (wanted && TrimBlanks(line).starts_with(user_heading)) {
      AddUser(Cursor(line), TakeBlock(text, line), dump);
    }
  }
  return dump;
}

PackageDump DumpPackage(const Adb& adb, const std::string& package, int user) {
  return ParsePackageDump(adb.Shell({"dumpsys", "package", package}).output, user);
}

int CurrentUser(const Adb& adb) {
  return ParseNumber(adb.Shell({"am", "get-current-user"}).output).value_or(0);
}

std::vector<std::string> ForUser(int user, std::vector<std::string> command,
                                 const std::vector<std::string>& arguments) {
  // Old versions lack the option.
  if (user != 0) command.insert(command.end(), {"--user", std::to_string(user)});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

int ApiLevel(const Adb& adb) {
  return ParseNumber(Property(adb, "ro.build.version.sdk")).value_or(0);
}

}  // namespace troop::android
