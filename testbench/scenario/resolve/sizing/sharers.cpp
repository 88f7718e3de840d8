#include <algorithm>
#include <bit>
#include <cmath>

#include "collective/link_loads.hpp"
#include "resolve/sizing/stage.hpp"

namespace weft {

int sharers_of_busiest_link(const SizedFabric& plan, int network) {
  constexpr double kMostSharers = 32;
  FabricSketch fabric = plan.sketch();
  fabric.is_symmetric =
      plan.topology.is_fat_tree && plan.has_alike_paths && plan.centrally_routed.empty();
  LinkLoads loads(fabric);
  unsigned followed = 0;
  bool is_at_most = false;
  plan.for_each_demand_on(network, [&](const Demand& demand) {
    if (is_at_most) return;
    const std::int64_t in_a_second =
        plan.topology.rate_of(demand.from, network).bits_per_second() / 8;
    loads.add(demand.from, demand.to, static_cast<double>(in_a_second));
    // Finding the busiest link visits them all, so it is done ever more rarely.
    is_at_most = std::has_single_bit(++followed) && loads.seconds() >= kMostSharers;
  });
  return static_cast<int>(std::lround(std::min(loads.seconds(), kMostSharers)));
}

}  // namespace weft
