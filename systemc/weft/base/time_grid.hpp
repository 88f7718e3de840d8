#pragma once

#include <cstdint>

#include "weft/base/time.hpp"

namespace weft {

/// The multiples of one step. It multiplies where `Clock` divides, which on some processors takes
/// a tenth of the time. Exact from zero to kNever, because a double holds all those times.
class TimeGrid {
 public:
  explicit TimeGrid(Time step = Time{1})
      : step_(step), inverse_(1 / static_cast<double>(step.count())) {}

  Time step() const { return step_; }

  /// Whole steps.
  std::int64_t steps_in(Time time) const {
    const auto guess = static_cast<std::int64_t>(static_cast<double>(time.count()) * inverse_);
    const Time rest = time - guess * step_;
    return guess + (rest >= step_ ? 1 : 0) - (rest < Time{} ? 1 : 0);
  }
  Time floor(Time time) const { return steps_in(time) * step_; }
  /// The number of the first multiple at or after `time`.
  std::int64_t first_from(Time time) const { return steps_in(time - Time{1}) + 1; }

 private:
  Time step_;
  double inverse_;
};

}  // namespace weft
