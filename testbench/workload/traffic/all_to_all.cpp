#include <fmt/format.h>

#include "system/memory.hpp"
#include "traffic/traffic.hpp"

namespace weft {
namespace {

/// A flow from each host to each other. With `smallest`, each is `flow_size` halved a random number
/// of times, down to that. Senders that all start at the next host move in step, so that no two
/// packets ever meet; real ones do not, and so by default each has an order of its own.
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

  const bool is_shuffled = section.choice("order", "random", {"random", "shift"}) == "random";
  note_size(hosts, static_cast<std::size_t>(hosts) * (hosts - 1));

  Rng rng(seed);
  Rng order(seed / "order");
  Traffic traffic;
  std::vector<std::pair<int, std::int64_t>> sends;  // to whom, and how much
  for (int from = 0; from < hosts; ++from, sends.clear()) {
    for (int step = 1; step < hosts; ++step)
      sends.emplace_back((from + step) % hosts, largest >> rng.below(sizes));
    if (is_shuffled) order.shuffle(sends);
    for (const auto& [to, bytes] : sends)
      traffic.flows.push_back(numbered_flow(traffic, from, to, bytes, section.where()));
  }
  return traffic;
}

const bool kAdded = Patterns::add("all-to-all", build);

}  // namespace
}  // namespace weft
