#include <cmath>
#include <map>

#include <fmt/format.h>
#include <re2/re2.h>

#include "harness/cli/flags.h"

namespace troop {

CLI::Validator Between(double low, double high, const std::string& wanted) {
  return {[=](const std::string& text) {
            double value = 0;
            const bool fits =
                CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
            return fits ? "" : fmt::format("{} is not {}", text, wanted);
          },
          ""};
}

std::string ToSeconds(const std::string& text) {
  constexpr double kYearInSeconds = 365 * 24 * 3600;
  static const RE2 kPart(R"((?i)\s*(\d*\.?\d+)\s*(ms|min|sec|[dhms]|$))");
  const std::map<std::string, double> units = {{"", 1},   {"ms", 0.001}, {"s", 1},    {"sec", 1},
                                               {"m", 60}, {"min", 60},   {"h", 3600}, {"d", 86400}};
  re2::StringPiece rest = text;
  double seconds = 0;
  double count = 0;
  for (std::string unit; RE2::Consume(&rest, kPart, &count, &unit);) {
    // In "1h30" the bare number could be minutes or seconds.
    if (unit.empty() && seconds > 0) throw CLI::ValidationError(text + " needs a unit at its end");
    seconds += count * units.at(CLI::detail::to_lower(unit));
  }
  if (!rest.empty() || seconds < 0.001 || seconds > kYearInSeconds) {
    throw CLI::ValidationError(text + " is not a time such as 90s, 20m or 1h30m, up to a year");
  }
  return fmt::to_string(seconds);
}

std::string ToBytes(const std::string& text) {
  static const RE2 kSize(R"(\s*(\d*\.?\d+)\s*(?:([kmgtp])i?)?b?\s*)");
  const std::map<std::string, int> bits = {{"", 0},   {"k", 10}, {"m", 20},
                                           {"g", 30}, {"t", 40}, {"p", 50}};
  double count = 0;
  std::string unit;
  const bool read = RE2::FullMatch(CLI::detail::to_lower(text), kSize, &count, &unit);
  const double bytes = read ? std::ldexp(count, bits.at(unit)) : 0;
  if (bytes < 1 << 20 || bytes > 1e18) {
    throw CLI::ValidationError(text + " is not a size of 1M or more, such as 500M or 1.5G");
  }
  return fmt::to_string(std::llround(bytes));
}

}  // namespace troop
