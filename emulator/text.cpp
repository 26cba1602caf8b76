#include "emulator/text.h"

#include <array>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "emulator/error.h"

namespace troop {

std::string ValidUtf8(std::string_view bytes) {
  std::string text;
  return icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
}

std::string Printable(std::string_view bytes) {
  icu::UnicodeString characters = icu::UnicodeString::fromUTF8(bytes);
  for (int32_t i = 0; i < characters.length(); ++i) {
    if (u_iscntrl(characters[i])) characters.setCharAt(i, u' ');
  }
  std::string text;
  return characters.toUTF8String(text);
}

std::string Abridge(std::string_view text, std::size_t count) {
  std::size_t end = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
  U8_FWD_N(text.data(), end, text.size(), static_cast<int32_t>(count));
  return std::string(text.substr(0, end)) + (end < text.size() ? "…" : "");
}

std::string ReadFile(const std::filesystem::path& path, std::size_t limit) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > limit) {
      throw BadInput(fmt::format("{} is larger than {} MiB", path.string(), limit >> 20));
    }
  }
  if (!file.eof()) {
    throw BadInput(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  return bytes;
}

std::string ReadTextFile(const std::filesystem::path& path, std::size_t limit) {
  const std::string bytes = ReadFile(path, limit);
  const auto size = static_cast<int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark = 0;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  std::string text;
  return icu::UnicodeString(bytes.data() + mark, size - mark, encoding ? encoding : "UTF-8")
      .toUTF8String(text);
}

}  // namespace troop
