#include <fmt/format.h>

#include "traffic/traffic.hpp"

namespace weft {
namespace {

/// A flow from each host to each other. With `smallest`, each is `flow_size` halved a random number
/// of times, down to that.
Traffic build(Section& section, const Topology& topology, Seed seed) {
  const std::int64_t largest = read_flow_size(section, "flow_size");
  const std::int64_t smallest = section.quantity("smallest", kBytes, largest, {1, largest});
  const int hosts = topology.workers();
  if (hosts < 2) section.refuse("pattern", "needs two hosts or more");
  if (static_cast<std::size_t>(hosts) * (hosts - 1) > kMaxFlows) {
    section.refuse("pattern", fmt::format("makes more than {} flows, the limit", kMaxFlows));
  }
  int sizes = 1;
  while (largest >> sizes >= smallest) ++sizes;

  Dice dice(seed);
  Traffic traffic;
  for (int from = 0; from < hosts; ++from) {
    for (int step = 1; step < hosts; ++step) {
      traffic.flows.push_back(numbered_flow(traffic, from, (from + step) % hosts,
                                            largest >> dice.below(sizes), section.where()));
    }
  }
  return traffic;
}

const bool kAdded = Patterns::add("all-to-all", build);

}  // namespace
}  // namespace weft
