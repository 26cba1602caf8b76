#include "tests/fuzzers/target.h"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include <absl/strings/str_split.h>

#include "emulator/scratch_folder.h"
#include "emulator/text.h"

namespace troop::fuzzers {

namespace fs = std::filesystem;

const Targets& AllTargets() {
  static const Targets kAll = [] {
    Targets all;
    for (const Targets& some : {LogTargets(), ScreenTargets(), ApkTargets(), DeviceTargets(),
                                CommandTargets(), HostTargets(), AccessTargets(), PictureTargets(),
                                BrowserTargets(), UserTargets(), RunTargets()}) {
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }();
  return kAll;
}

const Target& TargetNamed(std::string_view name) {
  const auto found = std::ranges::find(AllTargets(), name, &Target::name);
  if (found == AllTargets().end()) {
    throw std::invalid_argument("no target is named " + std::string(name));
  }
  return *found;
}

void Require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("not so: ") + promise);
}

void RequireUtf8(std::string_view text) { Require(ValidUtf8(text) == text, "the text is UTF-8"); }

void RequirePrintable(std::string_view text) {
  Require(Printable(text) == text, "the text is safe on a terminal");
}

Inputs Split(const std::string& input, char separator) { return absl::StrSplit(input, separator); }

Inputs Split(const std::string& input, char separator, std::size_t count) {
  Inputs parts = Split(input, separator);
  parts.resize(count);
  return parts;
}

fs::path Stored(const fs::path& name, std::string_view bytes) {
  static const ScratchFolder kFolder;
  fs::path path = kFolder.path() / name;
  create_directories(path.parent_path());
  remove(path);  // ext4 flushes a file that is written over
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

Inputs WithFiles(Inputs seeds, const fs::path& folder, std::string_view ending) {
  std::error_code missing;
  for (const fs::path& file : fs::recursive_directory_iterator(folder, missing)) {
    if (is_regular_file(file) && file.string().ends_with(ending)) seeds.push_back(ReadFile(file));
  }
  return seeds;
}

}  // namespace troop::fuzzers
