#pragma once

#include <vector>

#include "pins/rtl_design.hpp"
#include "storm/weather.hpp"

namespace weft::test {

struct RelayPlan {
  SwitchSetup setup;
  std::vector<int> destinations;
  std::vector<int> changeable;  ///< those that have an entry to themselves
  /// Its outputs stall for long enough to fill a large buffer, and then drain it.
  bool is_siege = false;
};

/// Any setup that fits the RTL.
RelayPlan draw_relay(const RtlDesign& built, Weather& weather);
/// One that the router can follow; a fresh one is at its first hop.
SourceRoute draw_path(const SwitchSetup& setup, Weather& weather, bool is_fresh);

}  // namespace weft::test
