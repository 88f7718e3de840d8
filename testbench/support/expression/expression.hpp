#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "input/input_error.hpp"

namespace weft {

/// One number or several. A null in a result is NaN, which fails every comparison.
using Numbers = std::vector<double>;

/// Gives the numbers that a dotted name stands for. Throws std::invalid_argument if there are none.
using Lookup = std::function<Numbers(const std::string& name)>;

/// Arithmetic on names and numbers; docs/vectors.md has the grammar.
struct Expression {
  std::string text;
  Location where;

  /// Throws `InputError`.
  Numbers evaluate(const Lookup& lookup) const;
  /// Finds the errors that do not depend on what the names stand for.
  void check_grammar() const {
    evaluate([](const std::string& /*name*/) { return Numbers{1}; });
  }
  /// Like `evaluate`, and it also throws if the value is not a single number.
  double number(const Lookup& lookup) const;
};

/// Two expressions, and one of the signs == != <= >= < and >.
struct Comparison {
  Expression left;
  std::string sign;
  Expression right;
};

/// The comparisons of a condition, which `and` or `&&` joins. Throws `InputError`.
std::vector<Comparison> parse_comparisons(const std::string& text, const Location& where);

}  // namespace weft
