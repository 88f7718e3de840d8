#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "result/status.hpp"

namespace weft {

/// How one run or search of a study or a vector ended: as a run does, or in a way of its own. Of a
/// point's several seeds, the lowest counts.
enum class Outcome : std::uint8_t {
  died,     ///< its process did
  refused,  ///< as bad input
  failed,
  deadlocked,
  incomplete,
  saturated,
  complete,
  found,  ///< these two are of a search for a size
  unmet,
};

constexpr auto names_of(Outcome /*outcome*/) {
  return std::array{"died",      "refused",  "failed", "deadlocked", "incomplete",
                    "saturated", "complete", "found",  "unmet"};
}
inline std::string name_of(Outcome outcome) { return names_of(outcome)[static_cast<int>(outcome)]; }

constexpr Outcome outcome_of(Status status) {
  return static_cast<Outcome>(static_cast<int>(Outcome::failed) + static_cast<int>(status));
}
static_assert(outcome_of(Status::complete) == Outcome::complete);

constexpr bool is_success(Outcome outcome) {
  return outcome == Outcome::saturated || outcome == Outcome::complete || outcome == Outcome::found;
}

}  // namespace weft
