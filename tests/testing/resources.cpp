#include "tests/testing/resources.h"

#include <cstdlib>

namespace troop::testing {

namespace fs = std::filesystem;

fs::path SourcePath(std::string_view relative) { return fs::path(TROOP_SOURCE_DIR) / relative; }

fs::path BuiltProgram(std::string_view name) { return fs::path(TROOP_BINARY_DIR) / name; }

fs::path CorpusPath(std::string_view relative) { return SourcePath("../shared/corpus") / relative; }

fs::path DownloadPath(std::string_view relative) {
  return SourcePath("build/downloads") / relative;
}

bool InCi() { return std::getenv("CI") != nullptr; }

}  // namespace troop::testing
