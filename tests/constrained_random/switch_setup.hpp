#pragma once

#include <vector>

#include "constrained_random/test_rng.hpp"
#include "pins/rtl_design.hpp"

namespace weft::test {

struct SwitchPlan {
  SwitchSetup setup;
  std::vector<int> destinations;
  std::vector<int> changeable;  ///< those that have an entry to themselves
  /// Its outputs stall for long enough to fill a large buffer, and then drain it.
  bool is_siege = false;
};

/// Any setup that fits the RTL.
SwitchPlan draw_switch(const RtlDesign& built, TestRng& rng);
/// One that the router can follow; a fresh one is at its first hop.
SourceRoute draw_path(const SwitchSetup& setup, TestRng& rng, bool is_fresh);

}  // namespace weft::test
