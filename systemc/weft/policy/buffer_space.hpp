#pragma once

#include <cstdint>

#include "weft/base/prefetch.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The space in which an input keeps its data, as admission sees it. Sizes are in bytes.
struct Room {
  std::int64_t threshold;  ///< the dynamic one, with the reserve
  std::int64_t free;
  std::int64_t reserve = 0;          ///< of each account, which needs nothing free
  std::int64_t headroom = kNoLimit;  ///< what is free of it, over all lanes and inputs
  bool is_crowded = false;           ///< the input has all the packets that it may have

  bool fits(std::int64_t ahead, std::int64_t stored) const {
    return !is_crowded && (stored <= free || ahead + stored <= reserve);
  }
};

/// The dynamic threshold (Choudhury and Hahne, 1998). An alpha of 0 sets none.
constexpr std::int64_t threshold_of(std::int64_t free, std::uint32_t alpha) {
  return alpha == 0 ? std::int64_t{1} << 40 : free * alpha >> kAlphaFractionBits;
}

/// A data packet that comes or, with all negative, goes.
struct SpaceChange {
  int packets;
  std::int64_t pooled;
  std::int64_t in_headroom;
};

}  // namespace weft
