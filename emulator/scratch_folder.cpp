#include "emulator/scratch_folder.h"

#include <cstdlib>
#include <string>
#include <system_error>

namespace troop {

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "troop-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace troop
