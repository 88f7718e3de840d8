#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "weft/base/delay_line.hpp"
#include "weft/base/port_set.hpp"
#include "weft/spec/buffer_spec.hpp"
#include "weft/spec/lane_shares.hpp"

namespace weft {

/// A packet that a lane has been chosen for.
struct LaneCharge {
  int lane;
  std::uint32_t length;
  LaneSet rivals;  ///< the candidates when the packet was chosen
};

/// Weighted round robin by bytes, in its smooth form (start-time fair queueing): the lane that owes
/// least goes next, and an idle lane saves nothing up. Ties go to the lowest lane, so costs of zero
/// give strict priority.
///
/// A charge counts `lag` cycles late, so a lane may be chosen several times meanwhile. It owes for
/// each, since only the least debt among the lanes that wanted the turn is written off.
template <int MostLanes>
class BasicLaneArbiter {
 public:
  using Charge = LaneCharge;

  BasicLaneArbiter(const LaneCosts& costs, int lanes, Cycle lag) : lanes_(lanes), lag_(lag) {
    std::copy_n(costs.begin(), MostLanes, costs_.begin());
  }

  /// One of the candidates, if there is any.
  LaneSet choose(LaneSet candidates, Cycle now) {
    catch_up(now);
    return candidates == 0 ? 0 : 1U << least_of(candidates);
  }

  void charge(const Charge& charge, Cycle now) {
    catch_up(now);
    charges_.push(now + lag_, charge);
  }

 private:
  static constexpr std::uint64_t kMostDebt = std::uint64_t{1} << 35;

  int least_of(LaneSet lanes) const {
    if constexpr (MostLanes == 2) return lanes == 3 ? debts_[1] < debts_[0] : lanes >> 1;
    int best = std::countr_zero(lanes);
    for_each_bit(lanes, [&](int lane) {
      if (debts_[lane] < debts_[best]) best = lane;
    });
    return best;
  }

  void catch_up(Cycle now) {
    charges_.drain(now, [&](const Charge& charge) {
      const std::uint64_t paid = debts_[least_of(charge.rivals | 1U << charge.lane)];
      if (debts_[charge.lane] < kMostDebt)
        debts_[charge.lane] += std::uint64_t{charge.length} * costs_[charge.lane];
      for (int lane = 0; lane < (MostLanes == 2 ? 2 : lanes_); ++lane)
        debts_[lane] -= std::min(debts_[lane], paid);
    });
  }

  std::array<std::uint16_t, MostLanes> costs_{};
  int lanes_;
  Cycle lag_;
  DelayLine<Charge> charges_;
  std::array<std::uint64_t, MostLanes> debts_{};
};

using LaneArbiter = BasicLaneArbiter<kMaxLanes>;

}  // namespace weft
