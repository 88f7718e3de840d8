#pragma once

#include <string>
#include <vector>

#include "expression/expression.hpp"

namespace weft {

/// Comparisons joined by `and`, such as `packets.dropped == 0 and flows.*.goodput_gbps >= 95`.
class Condition {
 public:
  struct Verdict {
    bool holds;
    double measured;  ///< the left side of the first comparison that fails, or else of the first
  };

  Condition() = default;
  /// Throws `InputError`.
  Condition(std::string text, const Location& where);

  const std::string& text() const { return text_; }
  bool empty() const { return text_.empty(); }
  /// A comparison holds if it does for all of its numbers, and none is null. Throws `InputError`.
  Verdict judge(const Lookup& lookup) const;

 private:
  std::string text_;
  std::vector<Comparison> comparisons_;
};

}  // namespace weft
