#pragma once

#include <algorithm>
#include <bit>
#include <deque>

#include "traffic/traffic.hpp"
#include "weft/cycle/core.hpp"
#include "weft/policy/credit_returner.hpp"

namespace weft::test {

/// A storm's random numbers.
class Weather : public Dice {
 public:
  explicit Weather(Seed seed) : Dice(seed), seed_(seed) {}

  Seed seed() const { return seed_; }
  std::uint64_t bits(int width) { return (seed_ / "bits" / draws_++).value() >> (64 - width); }
  int between(int least, int most) { return least + below(most - least + 1); }
  /// Every order of magnitude is as likely as any other.
  template <class Integer>
  Integer wide(Integer least, Integer most) {
    const auto span = static_cast<std::uint64_t>(most - least);
    if (span == 0 || chance(0.05)) return chance(0.5) ? least : most;
    return least + static_cast<Integer>(bits(between(1, std::bit_width(span))) % (span + 1));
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
  template <class Struct>
  Struct noise() {
    Struct value;
    Layout<Struct>::visit([&](const char* /*name*/, int /*first*/, int width, auto member) {
      value.*member = static_cast<std::remove_cvref_t<decltype(value.*member)>>(bits(width));
    });
    return value;
  }
  LaneShares shares(int lanes) {
    LaneShares shares{static_cast<Scheduling>(below(3))};
    for (int lane = 0; lane < lanes; ++lane) shares.weights.push_back(mostly(1, 8, 70'000));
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

/// The buffer at the far end of a link, and the link itself. Its moods last for a while.
class FarEnd {
 public:
  static BufferSpec draw_buffer(Weather& weather, Lanes lanes, int largest, int control_bytes) {
    BufferSpec buffer{lanes, weather.chance(0.2) ? 65536U : weather.wide(2U, 16384U)};
    if (weather.chance(0.25)) buffer.flow_control = static_cast<FlowControl>(weather.between(1, 3));
    buffer.reserve = buffer.cells_of(largest);
    buffer.own = weather.chance(0.5) ? 0 : weather.mostly(0U, 8 * buffer.reserve, 1U << 20);
    buffer.shared = weather.mostly(0U, 32 * buffer.reserve, 1U << 22);
    buffer.control_packet = buffer.cells_of(control_bytes);
    buffer.control =
        buffer.control_packet + weather.mostly(0U, 16 * buffer.control_packet, 1U << 20);
    return buffer;
  }

  explicit FarEnd(const BufferSpec& buffer) : buffer_(buffer) {}

  void change_mood(Weather& weather) {
    readiness_ = weather.pick({1.0, 1.0, 1.0, 1.0, 0.9, 0.5, 0.1, 0.0});
    generosity_ = weather.pick({1.0, 1.0, 0.5, 0.5, 0.05, 0.0});
    is_down_ = weather.chance(0.15);
  }
  void hold(const Header& header) {
    if (buffer_.uses_credit()) held_.emplace_back(header.lane, buffer_.cells_of(header.length));
  }
  void drive(Weather& weather, PortInputs& pins) {
    pins.tx_ready = weather.chance(readiness_);
    pins.link_down = is_down_;
    pins.credit = {};
    if (buffer_.flow_control == FlowControl::pfc && weather.chance(0.05))
      pins.credit = {.valid = true,
                     .total = weather.chance(generosity_)
                                  ? 0
                                  : static_cast<LaneSet>(weather.bits(16)) & buffer_.lanes.all()};
    if (held_.empty() || !weather.chance(generosity_)) return;
    const auto freed =
        held_.begin() + weather.mostly<int>(0, 0, static_cast<int>(held_.size()) - 1);
    pins.credit = returner_.free(freed->first, freed->second);
    held_.erase(freed);
  }

 private:
  BufferSpec buffer_;
  CreditReturner returner_;
  std::deque<std::pair<std::uint8_t, std::uint32_t>> held_;
  double readiness_ = 1;
  double generosity_ = 1;
  bool is_down_ = false;
};

}  // namespace weft::test
