#pragma once

#include <cmath>
#include <map>
#include <optional>

#include "weft/base/time.hpp"

namespace weft {

/// The latest windows of all the NICs that take part in one activity. Together they show an
/// efficiency far sooner than each one's own do. Only those with equal shares are pooled.
class PooledWindows {
 public:
  /// Adds a window that has just closed. Returns the efficiency of its pool, if that has enough.
  std::optional<double> add(double bytes, double fair_bytes, Time length, Time now) {
    const double share = fair_bytes / static_cast<double>(length.count());
    Sum& sum = sums_[std::lround(std::log(share) / kEqualWithin)];
    // After a pause, the NICs may well be in other situations.
    if (now - sum.latest_at > 2 * length) sum = {};
    sum = {sum.bytes + bytes, sum.fair_bytes + fair_bytes, sum.windows + 1, now};
    if (sum.windows < kLeastWindows) return std::nullopt;
    return sum.bytes / sum.fair_bytes;
  }

 private:
  static constexpr double kEqualWithin = 0.02;
  static constexpr int kLeastWindows = 32;

  struct Sum {
    double bytes = 0;
    double fair_bytes = 0;
    int windows = 0;
    Time latest_at{};
  };

  std::map<long, Sum> sums_;  // by share
};

}  // namespace weft
