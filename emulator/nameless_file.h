#pragma once

#include <filesystem>

namespace troop {

// A temporary file that no folder lists, so that not even a kill leaves it behind.
class NamelessFile {
 public:
  NamelessFile();  // throws std::system_error
  ~NamelessFile();
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;

  std::filesystem::path path() const;  // for this process alone

 private:
  int descriptor_;
};

}  // namespace troop
