#pragma once

#include <cstdint>

#include "weft/base/time.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// The whole cycles for which one input's packets hold the crossbar. The fraction is carried from
/// packet to packet, so the mean rate is exact.
class CrossbarPace {
 public:
  Cycle hold(std::uint32_t length, std::uint32_t cycles_per_byte) {
    const std::uint64_t exact = std::uint64_t{length} * cycles_per_byte + carry_;
    carry_ = static_cast<std::uint32_t>(exact & ((1U << kHoldFractionBits) - 1));
    return static_cast<Cycle>(exact >> kHoldFractionBits);
  }

 private:
  std::uint32_t carry_ = 0;
};

}  // namespace weft
