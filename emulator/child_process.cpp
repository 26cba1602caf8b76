#include "emulator/child_process.h"

#include <chrono>
#include <csignal>
#include <sstream>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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

// Runs between fork and exec, so it may not allocate. posix_spawn cannot set a death signal.
[[noreturn]] void Become(pid_t parent, char** command, char** environment, const char* output,
                         std::vector<int>& descriptors) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(127);

  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  signal(SIGPIPE, SIG_DFL);

  // Move the descriptors out of the way first: one may sit where another must go.
  const int first_free = 3 + static_cast<int>(descriptors.size());
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, first_free);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(open(output, O_WRONLY | O_CREAT | O_APPEND, 0600), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  for (int target = 3; target < first_free; ++target) dup2(descriptors[target - 3], target);
  closefrom(first_free);

  execve(command[0], command, environment);
  _exit(127);
}

}  // namespace

std::optional<std::filesystem::path> FindProgram(const std::vector<std::string_view>& names) {
  const char* path = std::getenv("PATH");
  for (const std::string_view name : names) {
    std::istringstream folders(path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
      auto program = std::filesystem::path(folder) / name;
      if (access(program.c_str(), X_OK) == 0 && is_regular_file(program)) return program;
    }
  }
  return std::nullopt;
}

ChildProcess::ChildProcess(const Options& options) {
  std::vector<std::string> words = options.command;
  std::vector<std::string> entries = Environment(options.environment);
  std::vector<char*> command = Pointers(words);
  std::vector<char*> environment = Pointers(entries);
  std::vector<int> descriptors = options.descriptors;

  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + words[0]);
  if (pid_ == 0) {
    Become(parent, command.data(), environment.data(), options.output.c_str(), descriptors);
  }
  setpgid(pid_, pid_);  // whichever side runs first
}

ChildProcess::~ChildProcess() {
  kill(-pid_, SIGTERM);
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (!ExitStatus() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(2ms);
  }
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::optional<int> ChildProcess::ExitStatus() const {
  // WNOWAIT keeps the pid ours, so the destructor cannot signal a stranger.
  siginfo_t info{};
  if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) {
    return std::nullopt;
  }
  return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
}

}  // namespace troop
