#include "emulator/android/install.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <re2/re2.h>

#include "emulator/android/logcat/cursor.h"
#include "emulator/android/package_dump.h"
#include "emulator/android/shell_output.h"
#include "emulator/error.h"
#include "emulator/shell_words.h"

namespace troop::android {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes kPatience{10};

// Only a verdict on the files is bad input. A device that is full or going down may recover.
void RequireSuccess(const Adb& adb, const std::string& reply) {
  static const RE2 kSuccess("(?m)^Success");
  // Some have only a number, such as -124 for resources that are compressed or not aligned.
  static const RE2 kVerdict(R"(Failure \[(?:INSTALL_|-\d+:))");
  static const RE2 kMishap("INSUFFICIENT_STORAGE|INTERNAL_ERROR");
  if (RE2::PartialMatch(reply, kSuccess)) return;
  const std::string words = fmt::format("{} refused the app: {}", adb.serial(), Excerpt(reply));
  if (RE2::PartialMatch(reply, kVerdict) && !RE2::PartialMatch(reply, kMishap)) {
    throw BadInput(words);
  }
  throw std::runtime_error(words);
}

// The reply is "Success: created install session [1234]".
std::string CreateSession(const Adb& adb) {
  static const RE2 kSession(R"(session \[(\d+)\])");
  const std::string reply = adb.Shell({"pm", "install-create", "-r", "-t"}).output;
  RequireSuccess(adb, reply);
  std::string session;
  if (RE2::PartialMatch(reply, kSession, &session)) return session;
  throw std::runtime_error(
      fmt::format("{} opened no session to install in: {}", adb.serial(), Excerpt(reply)));
}

void Write(const Adb& adb, const std::string& session, const fs::path& apk, int number) {
  std::ifstream file(apk, std::ios::binary);
  if (!file) throw BadInput(fmt::format("cannot read {}: {}", apk.string(), std::strerror(errno)));
  const std::string size = std::to_string(file_size(apk));
  const std::string name = fmt::format("{}.apk", number);
  Socket socket =
      adb.Exec(ShellLine({"pm", "install-write", "-S", size, session, name, "-"}), kPatience);
  std::string block(64 << 10, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    socket.Send(std::string_view(block).substr(0, file.gcount()));
  }
  RequireSuccess(adb, socket.ReceiveToEnd());
}

}  // namespace

std::vector<fs::path> ApkFiles(const std::vector<fs::path>& given) {
  std::vector<fs::path> files;
  for (const fs::path& path : given) {
    std::error_code unreadable;
    if (!is_directory(path, unreadable)) {
      files.push_back(path);
      continue;
    }
    const auto before = std::ssize(files);
    for (const auto& file : fs::directory_iterator(path, unreadable)) {
      if (file.path().extension() == ".apk") files.push_back(file);
    }
    if (std::ssize(files) == before) throw BadInput(path.string() + " holds no .apk file");
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

// Every Android since 5 has sessions, and they take one file as well as many.
void Install(const Adb& adb, const std::vector<fs::path>& apks) {
  const std::string session = CreateSession(adb);
  try {
    for (int number = 0; const fs::path& apk : apks) Write(adb, session, apk, number++);
  } catch (const std::runtime_error&) {
    adb.Shell({"pm", "install-abandon", session});
    throw;
  }
  RequireSuccess(adb, adb.Shell({"pm", "install-commit", session}, kPatience).output);
}

// Before Android 10, a runtime permission that has never been granted is listed only as requested.
// Another user's grant is no help.
std::vector<std::string> ParseWithheldPermissions(const std::string& output, int user) {
  static const RE2 kHeading("requested permissions:\n");
  static const RE2 kItem(R"( +([\w.]+)(?:[:,].*)?\n)");
  std::vector<std::string> withheld;
  re2::StringPiece rest(output);
  if (!RE2::FindAndConsume(&rest, kHeading)) return withheld;
  const std::string_view at_install = std::string_view(output).substr(0, output.find("  User "));
  PackageDump dump = ParsePackageDump(output, user);
  for (std::string name; RE2::Consume(&rest, kItem, &name);) {
    const bool held = dump.permissions[name] || Contains(at_install, ' ' + name + ": granted=true");
    if (!held) withheld.push_back(name);
  }
  return withheld;
}

// Android refuses those that are not a user's to grant, and so they need no sorting out.
void GrantPermissions(const Adb& adb, const std::string& package) {
  const std::string dump = adb.Shell({"dumpsys", "package", package}).output;
  const int user = CurrentUser(adb);
  for (const std::string& permission : ParseWithheldPermissions(dump, user)) {
    adb.Shell(ForUser(user, {"pm", "grant"}, {package, permission}));
  }
}

}  // namespace troop::android
