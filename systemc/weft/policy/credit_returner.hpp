#pragma once

#include <array>
#include <cstdint>

#include "weft/base/integer.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// A receiver's running totals of freed cells. A lost update is healed by the next.
class CreditReturner {
 public:
  CreditReturner() { totals_.fill(kFirstCreditTotal); }

  Credit free(std::uint8_t lane, std::uint32_t cells) {
    totals_[lane] = wrap<kCreditBits>(totals_[lane] + cells);
    return {.valid = true, .lane = lane, .total = totals_[lane]};
  }

 private:
  std::array<std::uint32_t, kMaxLanes> totals_{};
};

}  // namespace weft
