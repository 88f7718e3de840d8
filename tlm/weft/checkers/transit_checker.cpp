#include "weft/checkers/transit_checker.hpp"

#include <fmt/format.h>

#include "weft/base/failure.hpp"
#include "weft/protocol/difference.hpp"

namespace weft {

void TransitChecker::fail_unknown(const Header* packet) {
  throw Failure((packet != nullptr ? to_string(*packet) : "a packet") +
                " leaves, but never came in or has left before");
}

void TransitChecker::fail_changed(const Header& expected, const Header& leaving) {
  const Difference change = first_difference(expected, leaving).value_or(Difference{});
  throw Failure(fmt::format("{} is not intact: its {} came in as {} and leaves as {}",
                            to_string(expected), change.field, change.left, change.right));
}

}  // namespace weft
