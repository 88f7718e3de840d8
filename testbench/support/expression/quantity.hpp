#pragma once

#include <optional>
#include <string>

#include "input/units.hpp"

namespace weft {

/// A setting's value, where that is a number with or without a unit.
struct Quantity {
  const Dimension* dimension = nullptr;  ///< none for a plain number
  long double value = 0;                 ///< in the dimension's base unit

  static std::optional<Quantity> parse(const std::string& text);

  Quantity with(long double other) const { return {dimension, other}; }
  /// The value as a scenario would give it.
  std::string text() const;
  /// The value as results give it: in bytes, ns, Gb/s or GHz.
  double figure() const;
  /// Of `figure`, as it ends a field's name; empty for a plain number.
  std::string unit() const;
};

}  // namespace weft
