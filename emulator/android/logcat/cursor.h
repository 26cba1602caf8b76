#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

namespace troop::android {

inline std::string_view TrimBlanks(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Reads text from left to right. A step that fails does not move.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }

  bool Skip(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  bool SkipPast(std::string_view mark) {
    const std::size_t at = rest_.find(mark);
    if (at == std::string_view::npos) return false;
    rest_.remove_prefix(at + mark.size());
    return true;
  }

  Cursor& SkipSpaces() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return *this;
  }

  // The text before `mark`, moving past both; all of the rest if there is no mark.
  std::string_view Until(std::string_view mark) {
    const std::string_view text = rest_.substr(0, rest_.find(mark));
    rest_.remove_prefix(std::min(rest_.size(), text.size() + mark.size()));
    return text;
  }

  std::string_view Word() { return SkipSpaces().Until(" "); }

  // Old adb servers and Windows each add a carriage return.
  std::string_view Line() {
    std::string_view line = Until("\n");
    while (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  template <typename Integer = int>
  std::optional<Integer> Number() {
    Integer value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

 private:
  std::string_view rest_;
};

// The number that is all of `text`.
inline std::optional<int> WholeNumber(std::string_view text) {
  Cursor cursor(text);
  const std::optional<int> number = cursor.Number();
  return cursor.done() ? number : std::nullopt;
}

}  // namespace troop::android
