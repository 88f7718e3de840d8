#pragma once

#include <memory>
#include <vector>

#include "weft/policy/lane_arbiter.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// Whose turn it is at an output: whether control packets go before data, and which data lane does.
class OutputArbiter {
 public:
  explicit OutputArbiter(const SwitchSpec& spec)
      : control_(spec.lanes.control()),
        classes_(spec.control_costs(), 2, kLag),
        lanes_(spec.shares.ranked()
                   ? std::make_unique<LaneArbiter>(spec.shares.costs(), spec.lanes.data, kLag)
                   : nullptr) {}

  bool control_goes(LaneSet candidates, Cycle now) {
    return classes_.choose(classes_of(candidates), now) == kControl;
  }
  /// Only where lanes are ranked.
  LaneSet ranked_lane(LaneSet candidates, Cycle now) {
    return lanes_->choose(candidates & ~control_, now);
  }

  /// As the packet is matched.
  void charge(const LaneCharge& charge, Cycle now) {
    const bool is_data = (control_ >> charge.lane & 1U) == 0;
    classes_.charge({is_data ? 1 : 0, charge.length, classes_of(charge.rivals)}, now);
    if (is_data && lanes_)
      lanes_->charge({charge.lane, charge.length, charge.rivals & ~control_}, now);
  }

 private:
  static constexpr Cycle kLag = kGrantToCharge + kChargeToRank;
  static constexpr LaneSet kControl = 1;
  static constexpr LaneSet kData = 2;

  LaneSet classes_of(LaneSet lanes) const {
    return ((lanes & control_) != 0 ? kControl : 0) | ((lanes & ~control_) != 0 ? kData : 0);
  }

  LaneSet control_;
  BasicLaneArbiter<2> classes_;
  std::unique_ptr<LaneArbiter> lanes_;  // null unless they are ranked
};

/// One for each output; none where control always goes first, and data lanes take turns.
inline std::vector<OutputArbiter> make_output_arbiters(const SwitchSpec& spec) {
  const bool needed = spec.shares.ranked() || spec.control_costs() != LaneCosts{};
  std::vector<OutputArbiter> arbiters;
  for (int port = 0; needed && port < spec.ports; ++port) arbiters.emplace_back(spec);
  return arbiters;
}

}  // namespace weft
