#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "weft/base/rate.hpp"

namespace weft {

/// Durations in bounded memory: exact least, mean and most, and percentiles to 0.4%.
/// Buckets come from an integer's leading bits, so no result depends on a maths library.
class Histogram {
 public:
  /// Returns the sample's bucket.
  std::size_t add(Time time) {
    const auto ps = static_cast<std::uint64_t>(time.count());
    const int shift = std::max(static_cast<int>(std::bit_width(ps)) - kKeptBits, 0);
    const std::size_t bucket = (static_cast<std::size_t>(shift) << kKeptBits) + (ps >> shift);
    if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
    ++buckets_[bucket];
    ++count_;
    total_ += ps;
    least_ = std::min(least_, time);
    most_ = std::max(most_, time);
    return bucket;
  }

  void merge(const Histogram& other) {
    buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
    std::transform(other.buckets_.begin(), other.buckets_.end(), buckets_.begin(), buckets_.begin(),
                   std::plus());
    count_ += other.count_;
    total_ += other.total_;
    least_ = std::min(least_, other.least_);
    most_ = std::max(most_, other.most_);
  }
  void serialize(auto& archive) { archive(buckets_, count_, total_, least_, most_); }

  std::uint64_t count() const { return count_; }
  // These need a count above zero.
  Time least() const { return least_; }
  Time most() const { return most_; }
  Time mean() const { return Time{static_cast<std::int64_t>((total_ + count_ / 2) / count_)}; }

  /// The least value that `share` of the samples do not exceed.
  Time percentile(double share) const {
    const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_)));
    std::size_t bucket = 0;
    for (std::uint64_t seen = buckets_[0]; seen < rank; seen += buckets_[bucket]) ++bucket;
    const std::size_t shift = bucket >> kKeptBits;
    const auto start = static_cast<std::int64_t>((bucket & ((1U << kKeptBits) - 1)) << shift);
    return std::clamp(Time{start + (std::int64_t{1} << shift) / 2}, least_, most_);
  }

 private:
  static constexpr int kKeptBits = 8;

  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  Wide total_ = 0;
  Time least_ = kNever;
  Time most_{};
};

}  // namespace weft
