#pragma once

#include <algorithm>
#include <bit>

#include "traffic/traffic.hpp"
#include "weft/cycle/core.hpp"

namespace weft::test {

/// A constrained-random test's random numbers.
class TestRng : public Rng {
 public:
  explicit TestRng(Seed seed) : Rng(seed), seed_(seed) {}

  Seed seed() const { return seed_; }
  std::uint64_t bits(int width) { return (seed_ / "bits" / draws_++).value() >> (64 - width); }
  int between(int least, int most) { return least + below(most - least + 1); }
  /// Every order of magnitude is as likely as any other.
  template <class Integer>
  Integer wide(Integer least, Integer most) {
    const auto span = static_cast<std::uint64_t>(most - least);
    if (span == 0 || chance(0.05)) return chance(0.5) ? least : most;
    const int width = between(1, std::bit_width(span));
    // A high bit may matter only if what lies below it is small.
    const std::uint64_t drawn =
        chance(0.25) ? std::uint64_t{1} << (width - 1) | bits(between(1, std::min(width, 8)))
                     : bits(width);
    return least + static_cast<Integer>(drawn % (span + 1));
  }
  /// Mostly up to `usual`.
  template <class Integer>
  Integer mostly(Integer least, Integer usual, Integer most) {
    return wide(least, chance(0.8) ? std::min(usual, most) : most);
  }
  template <class Value>
  Value pick(std::initializer_list<Value> options) {
    return options.begin()[below(static_cast<int>(options.size()))];
  }
  template <class Range>
  const auto& one_of(const Range& options) {
    return options[below(static_cast<int>(options.size()))];
  }
  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (int last = static_cast<int>(items.size()) - 1; last > 0; --last)
      std::swap(items[last], items[below(last + 1)]);
  }
  template <class Struct>
  Struct noise() {
    Struct value;
    Layout<Struct>::visit([&](const char* /*name*/, int /*first*/, int width, auto member) {
      value.*member = static_cast<std::remove_cvref_t<decltype(value.*member)>>(bits(width));
    });
    return value;
  }
  LaneShares shares(int lanes) {
    using enum Scheduling;
    LaneShares shares{pick({round_robin, strict, weighted, weighted})};
    // A byte costs the least on heavy lanes beside a light one, and then debts come close.
    const int light = chance(0.5) ? below(lanes) : -1;
    for (int lane = 0; lane < lanes; ++lane) {
      shares.weights.push_back(light < 0       ? mostly(1, 8, 70'000)
                               : lane == light ? 1
                                               : 65535.0 / mostly(1, 3, 65535));
    }
    return shares;
  }
  /// Some of `count` ports, and at least one.
  Route route(int count) {
    Route route;
    const std::uint64_t members = chance(0.5) ? 1U << below(count) : between(1, (1 << count) - 1);
    for_each_bit(members, [&](int port) { route.ports.push_back(port); });
    return route;
  }
  /// For counters to start from: often one that soon carries into a high bit.
  std::uint64_t first_count() {
    const std::uint64_t ones = (std::uint64_t{1} << below(kCounterBits + 1)) - 1;
    return chance(0.2) ? 0 : (bits(kCounterBits) | ones) ^ bits(4);
  }
  /// The cycle after `now` or, at times, as late a one as the core allows.
  Cycle next_cycle(Cycle now, Cycle wake, double haste) {
    if (wake <= now + 1 || !chance(haste)) return now + 1;
    const Cycle latest = wake == kNoCycle ? now + mostly(1, 100, 1 << 24) : wake;
    return chance(0.8) ? latest : wide(now + 1, latest);
  }

 private:
  Seed seed_;
  std::uint64_t draws_ = 0;
};

}  // namespace weft::test
