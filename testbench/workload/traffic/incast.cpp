#include "traffic/traffic.hpp"
#include "traffic/traffic_keys.hpp"

namespace weft {
namespace {

const KeyTable kTable{"incast", {"scenario.traffic"}};
const TextKey kTarget{kTable, "target", Rule{"the first host"}, "The host that receives."};
const WholeKey kSenders{
    kTable, "senders", Rule{"all the others"}, {1, kMaxHosts}, "How many hosts send to it."};

/// The first hosts other than the target all send to it: a flow each, or open loop.
Traffic build(Section& section, const Topology& topology, Seed /*seed*/) {
  const int others = topology.workers() - 1;
  if (others == 0) section.refuse("pattern", "needs two hosts or more");
  const int target = topology.read_host(section, kTarget, topology.device(0).name);
  std::vector<int> senders(section.read(kSenders, others, {1, others}));
  for (int index = 0; index < std::ssize(senders); ++index) {
    senders[index] = index < target ? index : index + 1;
  }

  if (section.has(keys::pattern::kFlowSize))
    return flow_from_each(section, senders, [target](int /*from*/) { return target; });
  OpenLoop loop = read_open_loop(section, topology, false);
  loop.senders = senders;
  loop.receivers = {target};
  loop.destination = [target](int /*from*/, Rng& /*rng*/) { return target; };
  return {{}, loop};
}

const bool kAdded = Patterns::add("incast", build);

}  // namespace
}  // namespace weft
