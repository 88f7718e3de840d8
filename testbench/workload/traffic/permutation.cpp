#include <utility>

#include "traffic/traffic.hpp"
#include "traffic/traffic_keys.hpp"

namespace weft {
namespace {

/// Uniform among the permutations with no fixed point: shuffle until there is none.
std::vector<int> derangement(int count, Rng rng) {
  std::vector<int> order = span_of(0, count);
  for (bool has_fixed_point = true; has_fixed_point;) {
    has_fixed_point = false;
    for (int last = count - 1; last >= 0; --last) {
      std::swap(order[last], order[rng.below(last + 1)]);
      has_fixed_point |= order[last] == last;
    }
  }
  return order;
}

Traffic build(Section& section, const Topology& topology, Seed seed) {
  if (topology.workers() < 2) section.refuse(keys::traffic::kPattern, "needs two hosts or more");
  return traffic_to_partners(section, topology, derangement(topology.workers(), Rng(seed)));
}

const bool kAdded = Patterns::add("permutation", build);

}  // namespace
}  // namespace weft
