#pragma once

#include <compare>
#include <cstdint>

#include "weft/base/integer.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// A bit rate of 1 Mb/s or more. A byte's time is kept to 2^-40 ps, so sums of it do not drift.
class Rate {
 public:
  static constexpr int kFractionBits = 40;

  constexpr Rate() : Rate(100'000'000'000) {}
  constexpr explicit Rate(std::uint64_t bits_per_second)
      : bits_per_second_(bits_per_second),
        byte_time_(static_cast<std::uint64_t>(
            ((Wide{8'000'000'000'000} << kFractionBits) + bits_per_second - 1) / bits_per_second)) {
  }

  static constexpr Rate gbps(std::uint64_t count) { return Rate(count * 1'000'000'000); }

  constexpr std::uint64_t bits_per_second() const { return bits_per_second_; }
  /// What a core's speed pins carry.
  constexpr std::uint32_t mbps() const {
    return static_cast<std::uint32_t>(bits_per_second_ / 1'000'000);
  }

  constexpr Wide exact_time_of(std::int64_t bytes) const {
    return Wide{byte_time_} * static_cast<std::uint64_t>(bytes);
  }
  constexpr Time time_of(std::int64_t bytes) const {
    return Time{static_cast<std::int64_t>(exact_time_of(bytes) >> kFractionBits)};
  }
  /// For a stream, whose `fraction` of a picosecond is carried on so that it does not drift.
  constexpr Time time_of(std::int64_t bytes, std::uint64_t& fraction) const {
    const Wide exact = exact_time_of(bytes) + fraction;
    fraction = static_cast<std::uint64_t>(exact) & ((std::uint64_t{1} << kFractionBits) - 1);
    return Time{static_cast<std::int64_t>(exact >> kFractionBits)};
  }
  constexpr std::int64_t bytes_in(Time time) const {
    return static_cast<std::int64_t>(static_cast<Wide>(time.count()) * bits_per_second_ /
                                     8'000'000'000'000);
  }

  constexpr auto operator<=>(const Rate&) const = default;

 private:
  std::uint64_t bits_per_second_;
  std::uint64_t byte_time_;
};

}  // namespace weft
