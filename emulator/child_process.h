#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace troop {

// The first of `names` that is a program on PATH.
std::optional<std::filesystem::path> FindProgram(const std::vector<std::string_view>& names);

// A program that troop started, in its own process group so that Ctrl-C reaches troop alone.
// It gets SIGTERM when the thread that started it ends, so it cannot outlive a killed troop.
class ChildProcess {
 public:
  struct Options {
    std::vector<std::string> command;                // the program's path, then its arguments
    std::map<std::string, std::string> environment;  // on top of troop's own
    std::filesystem::path output = "/dev/null";      // takes stdout and stderr
    std::vector<int> descriptors;                    // become the child's 3, 4 and so on
  };

  explicit ChildProcess(const Options& options);  // throws std::system_error
  ~ChildProcess();  // asks the group to end, waits a few seconds, then kills it
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  pid_t pid() const { return pid_; }

  // Empty while it runs. After a signal, 128 plus the signal's number.
  std::optional<int> ExitStatus() const;

 private:
  pid_t pid_;
};

}  // namespace troop
