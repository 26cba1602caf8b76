#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace troop::sim {

inline constexpr const char* kActionMain = "android.intent.action.MAIN";
inline constexpr const char* kCategoryHome = "android.intent.category.HOME";
inline constexpr const char* kCategoryLauncher = "android.intent.category.LAUNCHER";

inline constexpr std::uint32_t kIncludeStoppedPackages = 0x20;
inline constexpr std::uint32_t kClearTask = 0x8000;
inline constexpr std::uint32_t kResetTaskIfNeeded = 0x200000;
inline constexpr std::uint32_t kIncludeBackground = 0x1000000;
inline constexpr std::uint32_t kNewTask = 0x10000000;
inline constexpr std::uint32_t kSingleTop = 0x20000000;

// android.net.Uri, which takes any text. The parts are views of that text.
struct Uri {
  explicit Uri(std::string_view text);

  std::vector<std::string> Segments() const;  // decoded, without the empty ones
  std::optional<std::string> Parameter(std::string_view name) const;
  std::string SafeString() const;  // what Android lets into a log

  std::string_view scheme;
  std::optional<std::string_view> authority;
  std::string_view host;
  std::string_view path;
  std::string_view query;
};

struct Extra {
  std::string_view type;  // such as "null", "string", "int" or "int-array"
  std::string value;      // whole numbers are in decimal, and items have commas between them
};

// android.content.Intent. For a provider, `data` is the URI and `extras` the columns to write.
struct Intent {
  // Null if the extra is missing or of another type, as in a Bundle.
  const std::string* Get(const std::string& key, std::string_view extra_type) const;

  // Takes "package/Class" or "package/.Class". False if it is neither.
  bool SetComponent(std::string_view flat);

  // Intent.filterEquals, which looks at no extras.
  bool IsLike(const Intent& other) const;

  std::string ToString() const;

  std::optional<std::string> action;
  std::vector<std::string> categories;
  std::optional<std::string> data;
  std::optional<std::string> type;
  std::uint32_t flags = 0;
  std::string package;
  std::string component;  // a full class name; empty unless the intent is explicit
  std::map<std::string, Extra> extras;
  std::vector<std::string> words;  // that `am` made it from, if it did
};

// "package/.Class" where the class is in the package, else "package/full.Class".
std::string ShortComponent(std::string_view package, std::string_view name);

}  // namespace troop::sim
