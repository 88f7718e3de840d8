#pragma once

#include <cstdint>

namespace weft {

struct LockstepScore {
  std::uint64_t cycles = 0;  ///< device-cycles compared
  std::uint64_t mismatches = 0;
};

}  // namespace weft
