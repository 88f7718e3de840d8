#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

#include "weft/base/random.hpp"
#include "weft/base/rate.hpp"

namespace weft {

/// Random numbers for traffic, the same on every platform as std's distributions are not.
class Rng {
 public:
  explicit Rng(Seed seed) : seed_(seed) {}

  int below(int count) {
    return static_cast<int>((Wide{next()} * static_cast<unsigned>(count)) >> 64);
  }
  int other_than(int own, int count) {
    const int other = below(count - 1);
    return other < own ? other : other + 1;
  }
  /// A number from 0, and below 1.
  double share() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  bool chance(double probability) { return share() < probability; }
  /// Fisher and Yates.
  void shuffle(auto& items) {
    for (int last = static_cast<int>(std::ssize(items)) - 1; last > 0; --last)
      std::swap(items[last], items[below(last + 1)]);
  }

 private:
  std::uint64_t next() { return (seed_ / draws_++).value(); }

  Seed seed_;
  std::uint64_t draws_ = 0;
};

}  // namespace weft
