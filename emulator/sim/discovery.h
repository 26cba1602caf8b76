#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <string_view>
#include <thread>

// The files by which clients find an emulator and prove who they are.
namespace troop::sim {

// A file in avd/running, removed again with this object. Its name must hold a live process id,
// so that of every instance but the first holds the id of a thread that is kept for the purpose.
class DiscoveryFile {
 public:
  explicit DiscoveryFile(bool first);
  ~DiscoveryFile();

  const std::filesystem::path& path() const { return path_; }
  void Write(std::string_view text) const;  // throws std::system_error

 private:
  std::promise<void> release_;
  std::jthread parked_;
  std::filesystem::path path_;
};

std::string NewToken();

std::filesystem::path ConsoleTokenPath();

// Makes the file if there is none.
std::string ReadConsoleToken();

}  // namespace troop::sim
