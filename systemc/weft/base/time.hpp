#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace weft {

using Time = std::chrono::duration<std::int64_t, std::pico>;
using Cycle = std::int64_t;

/// Later than any event, yet small enough to add to and to pack beside an index.
inline constexpr Time kNever{(std::int64_t{1} << 52) - 1};
inline constexpr Cycle kNoCycle = kNever.count();

inline double in_ns(Time time) { return static_cast<double>(time.count()) / 1000; }
inline double in_seconds(Time time) { return std::chrono::duration<double>(time).count(); }

/// Exact, with its unit: "334.24ns".
std::string to_string(Time time);

/// A device's clock. Cycle n is the rising edge at n periods.
class Clock {
 public:
  constexpr Clock() = default;
  constexpr explicit Clock(Time period) : period_(period) {}

  constexpr Time period() const { return period_; }
  constexpr Time time_of(Cycle cycle) const { return cycle * period_; }
  /// The first edge at or after `time`; also a duration in whole cycles, rounded up.
  constexpr Cycle cycle_at(Time time) const { return (time + period_ - Time{1}) / period_; }

 private:
  Time period_{1000};
};

/// A core's 32-bit time input. It starts just short of the wrap, so that every run crosses it.
constexpr std::uint32_t timer_at(Cycle cycle) { return static_cast<std::uint32_t>(cycle - 2048); }

}  // namespace weft
