#include "harness/histogram.h"

#include <algorithm>
#include <cmath>

namespace troop {

using Microseconds = std::chrono::duration<double, std::micro>;

void Histogram::Add(Duration duration) {
  const double doublings = std::log2(std::max(1.0, Microseconds(duration).count()));
  const std::size_t bucket = std::lround(doublings * kBucketsPerDoubling);
  ++buckets_[std::min(bucket, buckets_.size() - 1)];
  ++count_;
  total_ += duration;
}

Histogram& Histogram::operator+=(const Histogram& other) {
  std::ranges::transform(buckets_, other.buckets_, buckets_.begin(), std::plus());
  count_ += other.count_;
  total_ += other.total_;
  return *this;
}

Duration Histogram::Quantile(double share) const {
  if (count_ == 0) return Duration::zero();
  const double rank = std::max(1.0, share * static_cast<double>(count_));
  int bucket = 0;
  for (double seen = buckets_[0]; seen < rank;) seen += buckets_.at(++bucket);
  return std::chrono::round<Duration>(Microseconds(std::exp2(1.0 * bucket / kBucketsPerDoubling)));
}

}  // namespace troop
