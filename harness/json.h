#pragma once

#include <cmath>
#include <string>

#include <nlohmann/json.hpp>

namespace troop {

using Json = nlohmann::ordered_json;

// The version in every file that a run stores.
inline constexpr int kFormat = 1;

// Apps and logs hold any bytes, so bad UTF-8 is replaced rather than refused. Both end in a
// newline.
inline std::string Document(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}
inline std::string Line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline double Rounded(double value) { return std::round(value * 1e3) / 1e3; }

inline Json TextOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

}  // namespace troop
