#pragma once

#include <array>
#include <cstdint>

#include "fuzz/strategy.h"

namespace troop {

// Durations from a microsecond to an hour, in constant space, each to within 7%.
class Histogram {
 public:
  void Add(Duration duration);
  Histogram& operator+=(const Histogram& other);

  std::uint64_t count() const { return count_; }
  Duration total() const { return total_; }
  Duration Quantile(double share) const;  // zero if it is empty

 private:
  static constexpr int kBucketsPerDoubling = 5;

  std::array<std::uint64_t, 32 * kBucketsPerDoubling> buckets_{};
  std::uint64_t count_ = 0;
  Duration total_{0};
};

}  // namespace troop
