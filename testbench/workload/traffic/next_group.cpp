// The worst case of a dragonfly's minimal routes, which BookSim 2 calls `bad_dragon`.

#include "traffic/traffic.hpp"

namespace weft {
namespace {

const KeyTable kTable{"next-group", {"scenario.traffic"}};
const WholeKey kGroupSize{kTable,
                          "group_size",
                          Rule{"a dragonfly's group, a fat tree's pod, or a leaf"},
                          {1, kMaxHosts},
                          "Each packet goes to any host of the next group of so many."};

/// The largest of the topology's units that is not all of it, or else the hosts of one switch.
int usual_group_size(const Topology& topology) {
  const auto switch_of = [&](int host) { return topology.device(host).ports.front().device; };
  int size = 1;
  while (size < topology.workers() && switch_of(size) == switch_of(0)) ++size;
  for (int unit = 1; const Topology::Level& level : topology.levels) {
    unit *= level.size;
    if (unit < topology.workers()) size = unit;
  }
  return size;
}

Traffic build(Section& section, const Topology& topology, Seed /*seed*/) {
  const int hosts = topology.workers();
  const int size = section.read(kGroupSize, usual_group_size(topology));
  if (hosts % size != 0 || size == hosts) {
    section.refuse(kGroupSize,
                   "should divide the " + std::to_string(hosts) + " hosts into two groups or more");
  }
  OpenLoop loop = read_open_loop(section, topology, false);
  loop.destination = [hosts, size](int from, Rng& rng) {
    return (from / size * size + size + static_cast<int>(rng.below(size))) % hosts;
  };
  return {{}, loop};
}

const bool kAdded = Patterns::add("next-group", build);

}  // namespace
}  // namespace weft
