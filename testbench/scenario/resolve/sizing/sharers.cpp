#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "collective/link_loads.hpp"
#include "resolve/sizing/stage.hpp"

namespace weft {
namespace {

constexpr double kMostSharers = 32;
constexpr double kMostSendersBehind = 256;

/// Adds the `weight` of each demand to the links of its paths, and gives the `count` of the result,
/// up to `most`.
int count_sharers(const SizedFabric& plan, int network, auto weight,
                  double (LinkLoads::*count)() const, double most) {
  FabricSketch fabric = plan.sketch();
  fabric.is_symmetric =
      plan.topology.is_fat_tree && plan.has_alike_paths && plan.centrally_routed.empty();
  LinkLoads loads(fabric);
  unsigned followed = 0;
  bool is_at_most = false;
  plan.for_each_demand_on(network, [&](const Demand& demand) {
    if (is_at_most) return;
    loads.add(demand.from, demand.to, weight(demand));
    // Finding the busiest link visits them all, so it is done ever more rarely.
    is_at_most = std::has_single_bit(++followed) && (loads.*count)() >= most;
  });
  return static_cast<int>(std::lround(std::min((loads.*count)(), most)));
}

}  // namespace

int sharers_of_busiest_link(const SizedFabric& plan, int network) {
  const auto in_a_second = [&](const Demand& demand) {
    const std::int64_t bytes = plan.topology.rate_of(demand.from, network).bits_per_second() / 8;
    return static_cast<double>(bytes);
  };
  return count_sharers(plan, network, in_a_second, &LinkLoads::seconds, kMostSharers);
}

int senders_behind_an_input(const SizedFabric& plan, int network) {
  std::vector<int> demands(plan.topology.hosts());
  plan.for_each_demand_on(network, [&](const Demand& demand) { ++demands[demand.from]; });
  const auto of_its_sender = [&](const Demand& demand) { return 1.0 / demands[demand.from]; };
  return count_sharers(plan, network, of_its_sender, &LinkLoads::most_bytes_between_switches,
                       kMostSendersBehind);
}

}  // namespace weft
