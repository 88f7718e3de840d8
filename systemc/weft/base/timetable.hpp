#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// A fixed number of timers, and the earliest of them. A tournament tree: unlike a heap it has no
/// branch to mispredict.
template <bool kShufflesTies>
class BasicTimetable {
 public:
  explicit BasicTimetable(int timers)
      : leaves_(std::bit_ceil(static_cast<unsigned>(timers))), keys_(2 * leaves_, key(kNever, 0)) {}

  Time next_time() const { return Time{keys_[1] >> kTimerBits}; }
  int next_timer() const {
    return shuffled(static_cast<int>(keys_[1] & ((1 << kTimerBits) - 1)), next_time());
  }
  Time time_of(int timer) const { return Time{keys_[leaves_ + timer] >> kTimerBits}; }

  void set(int timer, Time time) {
    std::size_t node = leaves_ + timer;
    std::int64_t least = key(std::min(time, kNever), timer);
    for (; node > 1; node /= 2) {
      keys_[node] = least;
      least = std::min(least, keys_[node ^ 1]);
    }
    keys_[1] = least;
  }

  /// The same as `set`, unless the timer is already as early.
  void bring_forward(int timer, Time time) {
    const std::int64_t early = key(std::min(time, kNever), timer);
    for (std::size_t node = leaves_ + timer; node > 0; node /= 2)
      keys_[node] = std::min(keys_[node], early);
  }

  void prefetch() const { prefetch_items(keys_); }

 private:
  static constexpr int kTimerBits = 11;

  /// It is its own inverse. The time is hashed with the golden ratio.
  static int shuffled(int timer, Time time) {
    if constexpr (!kShufflesTies) return timer;
    const std::uint64_t hash = static_cast<std::uint64_t>(time.count()) * 0x9e3779b97f4a7c15;
    return timer ^ static_cast<int>(hash >> (64 - kTimerBits));
  }
  static std::int64_t key(Time time, int timer) {
    return (time.count() << kTimerBits) | shuffled(timer, time);
  }

  std::size_t leaves_;
  std::vector<std::int64_t> keys_;
};

/// Ties go to the lowest number.
using Timetable = BasicTimetable<false>;
/// Of two timers that often tie, each is first half the time.
using FairTimetable = BasicTimetable<true>;

}  // namespace weft
