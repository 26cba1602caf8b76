#include "emulator/nameless_file.h"

#include <cstdlib>
#include <string>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace troop {
namespace {

int OpenNameless() {
  std::string name = std::filesystem::temp_directory_path() / "troop-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0)
    throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  unlink(name.c_str());
  return descriptor;
}

}  // namespace

NamelessFile::NamelessFile() : descriptor_(OpenNameless()) {}

NamelessFile::~NamelessFile() { close(descriptor_); }

std::filesystem::path NamelessFile::path() const {
  return "/proc/self/fd/" + std::to_string(descriptor_);
}

}  // namespace troop
