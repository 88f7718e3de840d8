#pragma once

#include <bit>
#include <cstdint>

#include "weft/base/integer.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// The multiples of one step. It multiplies where `Clock` divides, which on some processors takes
/// a tenth of the time. Exact for any time from zero on (Granlund and Montgomery, 1994).
class TimeGrid {
 public:
  explicit TimeGrid(Time step = Time{1})
      : step_(step),
        shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(step.count() - 1)))),
        inverse_(static_cast<std::uint64_t>((Wide{1} << (63 + shift_)) / step.count()) + 1) {}

  Time step() const { return step_; }

  /// Whole steps.
  std::int64_t steps_in(Time time) const {
    const Wide product = Wide{inverse_} * (2 * static_cast<std::uint64_t>(time.count()));
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(product >> 64) >> shift_);
  }
  Time floor(Time time) const { return steps_in(time) * step_; }
  /// The number of the first multiple at or after `time`.
  std::int64_t first_from(Time time) const { return steps_in(time + step_ - Time{1}); }

 private:
  Time step_;
  int shift_;
  std::uint64_t inverse_;
};

}  // namespace weft
