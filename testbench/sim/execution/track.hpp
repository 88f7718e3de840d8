#pragma once

#include <algorithm>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// How much of each interval of time an activity has filled, in bounded memory: when the intervals
/// run out, each two become one.
class Track {
 public:
  static constexpr int kIntervals = 512;

  void add(Time from, Time to) {
    cover(to);
    for (auto at = from / interval_; at * interval_ < to; ++at)
      filled_[at] += std::min(to, (at + 1) * interval_) - std::max(from, at * interval_);
  }

  void cover(Time end) {
    filled_.resize(kIntervals);
    for (; kIntervals * interval_ < end; interval_ *= 2) {
      for (int at = 0; at < kIntervals; ++at)
        filled_[at] = 2 * at < kIntervals ? filled_[2 * at] + filled_[2 * at + 1] : Time{};
    }
  }

  Time interval() const { return interval_; }
  const std::vector<Time>& filled() const { return filled_; }

  void serialize(auto& archive) { archive(interval_, filled_); }

 private:
  Time interval_{1000};
  std::vector<Time> filled_;
};

}  // namespace weft
