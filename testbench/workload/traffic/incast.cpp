#include "traffic/traffic.hpp"

namespace weft {
namespace {

/// The first hosts other than the target all send to it: a flow each, or open loop.
Traffic build(Section& section, const Topology& topology, Seed /*seed*/) {
  const int others = topology.workers() - 1;
  if (others == 0) section.refuse("pattern", "needs two hosts or more");
  const int target = topology.read_host(section, "target", topology.device(0).name);
  std::vector<int> senders(section.count("senders", others, {1, others}));
  for (int index = 0; index < std::ssize(senders); ++index) {
    senders[index] = index < target ? index : index + 1;
  }

  if (section.has("flow_size"))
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
