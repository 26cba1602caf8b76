#include "emulator/sim/discovery.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

namespace troop::sim {
namespace {

namespace fs = std::filesystem;

fs::path Home() {
  const char* home = std::getenv("HOME");
  if (home == nullptr) throw std::runtime_error("HOME is not set");
  return home;
}

fs::path Folder(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

fs::path UserFolder() {
  if (fs::path own = Folder("ANDROID_EMULATOR_HOME"); !own.empty()) return own;
  fs::path root = Folder("ANDROID_PREFS_ROOT");
  if (root.empty()) root = Folder("ANDROID_SDK_HOME");
  if (root.empty()) return Home() / ".android";
  return is_directory(root / ".android") ? root / ".android" : root;
}

fs::path RunningFolder() {
  fs::path root = Folder("XDG_RUNTIME_DIR");
  const fs::path session = fmt::format("/run/user/{}", getuid());
  if (root.empty()) root = exists(session) ? session : UserFolder();
  return root / "avd/running";
}

// Writes a file beside `path` that only this user can read, and returns its name.
fs::path Draft(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  std::string name = path.parent_path() / ".draft-XXXXXX";
  const int file = mkstemp(name.data());
  const bool written = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
  const int error = errno;
  if (file >= 0) close(file);
  if (!written) throw std::system_error(error, std::generic_category(), path);
  return name;
}

}  // namespace

DiscoveryFile::DiscoveryFile(bool first) {
  const fs::path folder = RunningFolder();
  pid_t id = getpid();
  if (!first) {
    std::promise<pid_t> started;
    std::future<pid_t> thread_id = started.get_future();
    parked_ =
        std::jthread([started = std::move(started), released = release_.get_future()]() mutable {
          started.set_value(gettid());
          released.wait();
        });
    id = thread_id.get();
  }
  path_ = folder / fmt::format("pid_{}.ini", id);
}

DiscoveryFile::~DiscoveryFile() {
  std::error_code ignored;
  fs::remove(path_, ignored);
  release_.set_value();
}

void DiscoveryFile::Write(std::string_view text) const { fs::rename(Draft(path_, text), path_); }

// Like the emulator's, it is base64 and ends in '='.
std::string NewToken() {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::random_device random;
  std::string token(43, '\0');
  for (char& digit : token) digit = kDigits[random() % kDigits.size()];
  return token + '=';
}

fs::path ConsoleTokenPath() { return Home() / ".emulator_console_auth_token"; }

std::string ReadConsoleToken() {
  const fs::path path = ConsoleTokenPath();
  if (!fs::exists(path)) {
    const fs::path draft = Draft(path, NewToken().substr(0, 16));
    std::error_code lost_the_race;
    fs::create_hard_link(draft, path, lost_the_race);
    fs::remove(draft);
  }
  std::ifstream file(path);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  std::string token;
  file >> token;
  return token;
}

}  // namespace troop::sim
