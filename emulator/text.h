#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace troop {

// Valid UTF-8, with U+FFFD in place of each bad sequence.
std::string ValidUtf8(std::string_view bytes);

// The same, with a space for each control character, so that it is safe on a terminal.
std::string Printable(std::string_view bytes);

// The first `count` characters of valid UTF-8, with an ellipsis if that is not all of it.
std::string Abridge(std::string_view text, std::size_t count);

// A whole file. Throws BadInput if it cannot be read or is longer than `limit` bytes.
std::string ReadFile(const std::filesystem::path& path, std::size_t limit = 1 << 30);

// The same, decoded to UTF-8 as its byte order mark says.
std::string ReadTextFile(const std::filesystem::path& path, std::size_t limit = 1 << 30);

}  // namespace troop
