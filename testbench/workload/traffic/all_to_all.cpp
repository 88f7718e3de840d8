#include <fmt/format.h>

#include "system/memory.hpp"
#include "traffic/traffic.hpp"
#include "traffic/traffic_keys.hpp"

namespace weft {
namespace {

const KeyTable kTable{"all-to-all", {"scenario.traffic"}};
const ChoiceKey kOrder{
    kTable,
    "order",
    "random",
    {"random", "shift"},
    "Each host takes its flows in an order drawn from the seed. In a `shift` it starts at the"
    " next host, so that senders move in step and hardly queue."};
const QuantityKey kSmallest{
    kTable,
    "smallest",
    kBytes,
    Rule{"`flow_size`"},
    {1, kMaxTransferBytes},
    "Each flow is `flow_size` halved a random number of times, down to this."};

/// A flow from each host to each other. With `smallest`, each is `flow_size` halved a random number
/// of times, down to that. Senders that all start at the next host move in step, so that no two
/// packets ever meet; real ones do not, and so by default each has an order of its own.
Traffic build(Section& section, const Topology& topology, Seed seed) {
  const std::int64_t largest = section.read(keys::pattern::kFlowSize);
  const std::int64_t smallest = section.read(kSmallest, largest, {1, largest});
  const int hosts = topology.workers();
  if (hosts < 2) section.refuse("pattern", "needs two hosts or more");
  if (static_cast<std::size_t>(hosts) * (hosts - 1) > kMaxFlows) {
    section.refuse("pattern", fmt::format("makes more than {} flows, the limit", kMaxFlows));
  }
  int sizes = 1;
  while (largest >> sizes >= smallest) ++sizes;

  const bool is_shuffled = section.read(kOrder) == "random";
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
