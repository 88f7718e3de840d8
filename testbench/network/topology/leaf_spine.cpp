#include "topology/topology.hpp"
#include "weft/base/port_set.hpp"

namespace weft {
namespace {

const KeyTable kTable{"leaf-spine", {"scenario.topology"}};
const WholeKey kLeaves{
    kTable, "leaves", kRequired, {1, kMaxPorts}, "The leaf switches, from `T0`."};
const WholeKey kSpines{
    kTable, "spines", kRequired, {1, kMaxPorts}, "The spine switches, from `S0`."};
const WholeKey kHostsPerLeaf{
    kTable, "hosts_per_leaf", kRequired, {1, kMaxPorts}, "The hosts on each leaf."};
const WholeKey kParallelLinks{
    kTable, "parallel_links", 1, {1, kMaxPorts}, "The links between each leaf and each spine."};
const TimeKey kUplinkDelay{kTable, "uplink_delay", Rule{"`link.delay`"}, kLongestDelay,
                           "The delay of those links."};

Topology build(Section& section, const Topology::Cable& cable) {
  const int leaves = section.read(kLeaves);
  const int spines = section.read(kSpines);
  const int hosts_per_leaf = section.read(kHostsPerLeaf);
  const int parallel_links = section.read(kParallelLinks);
  const Topology::Cable uplink_cable = cable.delayed(section, kUplinkDelay);
  const Location where = section.where();

  Topology topology;
  topology.add_numbered("H", leaves * hosts_per_leaf, Role::host, where);
  const int first_leaf = topology.add_numbered("T", leaves, Role::switch_, where);
  const int first_spine = topology.add_numbered("S", spines, Role::switch_, where);
  for (int host = 0; host < topology.hosts(); ++host) {
    topology.join(host, first_leaf + host / hosts_per_leaf, cable, where);
  }
  for (int leaf = 0; leaf < leaves; ++leaf) {
    for (int uplink = 0; uplink < spines * parallel_links; ++uplink) {
      topology.join(first_leaf + leaf, first_spine + uplink / parallel_links, uplink_cable, where);
    }
  }
  return topology;
}

const bool kAdded = Topologies::add("leaf-spine", build);

}  // namespace
}  // namespace weft
