#pragma once

#include <cstdint>

namespace weft {

/// The tally of a lockstep run.
struct LockstepScore {
  std::uint64_t cycles = 0;  ///< device-cycles compared
  std::uint64_t mismatches = 0;
};

}  // namespace weft
