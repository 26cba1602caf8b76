#pragma once

#include <filesystem>
#include <string_view>

#include <gtest/gtest.h>

namespace troop::testing {

std::filesystem::path SourcePath(std::string_view relative);
std::filesystem::path BuiltProgram(std::string_view name);

// A file of the real test data in ../shared/corpus.
std::filesystem::path CorpusPath(std::string_view relative);

// A file that ./dev fetched from a package registry, such as "npm/node_modules/jsoneditor".
std::filesystem::path DownloadPath(std::string_view relative);

bool InCi();

}  // namespace troop::testing

#define SKIP_WITHOUT_CORPUS()                                      \
  if (!std::filesystem::exists(troop::testing::CorpusPath("."))) { \
    GTEST_SKIP() << "../shared/corpus is not here";                \
  }

// CI requires every download.
#define SKIP_WITHOUT_DOWNLOAD(relative)                                   \
  if (!std::filesystem::exists(troop::testing::DownloadPath(relative))) { \
    ASSERT_FALSE(troop::testing::InCi()) << (relative) << " is missing";  \
    GTEST_SKIP() << (relative) << " is missing: ./dev test downloads it"; \
  }
