#pragma once

#include <cstdint>

#include "weft/base/integer.hpp"
#include "weft/base/per_lane.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// A receiver's running totals of freed cells. A lost update is healed by the next.
class CreditReturner {
 public:
  Credit free(std::uint8_t lane, std::uint32_t cells) {
    std::uint32_t& total = totals_[lane];
    total = wrap<kCreditBits>(total + cells);
    return {.valid = true, .lane = lane, .total = total};
  }

 private:
  PerLane<kFirstCreditTotal> totals_;
};

}  // namespace weft
