#include "emulator/child_process.h"

#include <array>
#include <chrono>
#include <csignal>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "emulator/this_host.h"
#include "emulator/warden/protocol.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

std::vector<std::string> Environment(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) entries.push_back(name + '=' += value);
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Gives an errno value, as posix_spawn does.
int Spawn(std::vector<std::string> words, const ChildProcess::Options& options, int socket,
          pid_t& pid) {
  std::vector<std::string> entries = Environment(options.environment);

  // Move the descriptors out of the way first: one may sit where another must go.
  std::vector<int> copies = options.descriptors;
  const int first_free = 3 + static_cast<int>(copies.size());
  for (int& copy : copies) copy = fcntl(copy, F_DUPFD_CLOEXEC, first_free);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, options.output.c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  for (int target = 3; target < first_free; ++target) {
    posix_spawn_file_actions_adddup2(&files, copies[target - 3], target);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, first_free);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&pid, words[0].c_str(), &files, &attributes, Pointers(words).data(),
                                Pointers(entries).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  for (const int copy : copies) close(copy);
  return error;
}

// Waits for an event, or for the other end to close. False if the patience runs out.
bool Await(int socket, short event, std::chrono::milliseconds patience) {
  pollfd source{socket, event};
  int ready = 0;
  do {
    ready = poll(&source, 1, static_cast<int>(patience.count()));
  } while (ready < 0 && errno == EINTR);
  return ready > 0;
}

void Dismiss(pid_t warden, int socket) {
  kill(warden, SIGKILL);
  waitpid(warden, nullptr, 0);
  close(socket);
}

}  // namespace

std::optional<std::filesystem::path> FindProgram(const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    std::istringstream folders(Variable("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
      auto program = std::filesystem::path(folder) / name;
      if (access(program.c_str(), X_OK) == 0 && is_regular_file(program)) return program;
    }
  }
  return std::nullopt;
}

std::filesystem::path BesideTroop(std::string_view name) {
  auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
  if (access(program.c_str(), X_OK) != 0) {
    throw std::runtime_error(program.string() + " is missing; it is built beside troop");
  }
  return program;
}

ChildProcess::ChildProcess(const Options& options) {
  std::vector<std::string> words = {BesideTroop("troop-warden"), options.scratch};
  words.insert(words.end(), options.command.begin(), options.command.end());
  const std::string failure = "cannot start " + options.command[0];
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), failure);
  }
  socket_ = ends[0];
  const int error = Spawn(std::move(words), options, ends[1], warden_);
  close(ends[1]);
  if (error != 0) {
    close(socket_);
    throw std::system_error(error, std::generic_category(), failure);
  }
  if (!Await(socket_, POLLIN, 60s) || read(socket_, &pid_, sizeof pid_) != sizeof pid_) {
    Dismiss(warden_, socket_);
    throw std::runtime_error(failure + ": this host is short of processes or memory");
  }
}

ChildProcess::~ChildProcess() {
  Stop();
  Await(socket_, POLLRDHUP, warden::kGrace + 30s);  // a dead disk can hold up even SIGKILL
  Dismiss(warden_, socket_);
}

std::optional<int> ChildProcess::ExitStatus() const {
  int status = 0;
  const ssize_t size = recv(socket_, &status, sizeof status, MSG_PEEK | MSG_DONTWAIT);
  if (size < 0 && errno == EAGAIN) return std::nullopt;
  return size == sizeof status ? status : 128 + SIGKILL;  // a program dies with its warden
}

void ChildProcess::Stop() const { send(socket_, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT); }

}  // namespace troop
