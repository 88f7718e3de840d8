// Servers of GPUs on switches of their own. Between servers, the i-th GPU of each has a link to the
// i-th leaf, its rail, and spines join the rails without blocking.

#include <fmt/format.h>

#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {
namespace {

const KeyTable kTable{"servers", {"scenario.topology"}};
const WholeKey kServers{kTable,
                        "servers",
                        kRequired,
                        {1, kMaxPorts / 2},
                        "The servers. The i-th GPUs of all of them share a leaf `T`."};
const WholeKey kGpus{kTable, "gpus", 8, {1, 128}, "The hosts in each server."};
const WholeKey kInnerSwitches{
    kTable, "inner_switches", 4, {1, kMaxNicPorts - 1}, "The switches `N` inside each server."};
const WholeKey kInnerLinks{kTable,
                           "inner_links",
                           Rule{"18, or one for each inner switch"},
                           {1, kMaxNicPorts - 1},
                           "Each GPU's links to those."};
const RateKey kInnerRate{kTable, "inner_rate", Rule{"`link.rate`"}, "The rate of those links."};
const TimeKey kInnerDelay{kTable, "inner_delay", Rule{"`link.delay`"}, kLongestDelay,
                          "Their delay."};
const WholeKey kSpines{kTable,
                       "spines",
                       Rule{"one for every 64 GPUs, and at most one for each server"},
                       {0, kMaxPorts},
                       "The spines `S` above the leaves."};

Topology build(Section& section, const Topology::Cable& cable) {
  const int servers = section.read(kServers);
  const int gpus = section.read(kGpus);
  const int inner_switches = section.read(kInnerSwitches);
  const int inner_links =
      section.read(kInnerLinks, std::max(18, inner_switches), {inner_switches, kMaxNicPorts - 1});
  Topology::Cable inner = cable.delayed(section, kInnerDelay);
  inner.spec.rate = section.read(kInnerRate, cable.spec.rate);
  inner.medium = Medium::board;
  const int rails = servers > 1 ? gpus : 0;
  const int spines = section.read(kSpines, std::min(divide_up(servers * rails, 64), servers),
                                  {servers > 1 ? 1 : 0, servers});
  const Location where = section.where();

  Topology topology;
  topology.add_numbered("H", servers * gpus, Role::host, where);
  const int first_inner =
      topology.add_numbered("N", servers * inner_switches, Role::switch_, where);
  const int first_leaf = topology.add_numbered("T", rails, Role::switch_, where);
  const int first_spine = topology.add_numbered("S", rails > 0 ? spines : 0, Role::switch_, where);
  for (int host = 0; host < servers * gpus; ++host) {
    topology.device(host).group = fmt::format("server {}", host / gpus);
    for (int link = 0; link < inner_links; ++link) {
      const int inner_switch = first_inner + host / gpus * inner_switches + link % inner_switches;
      topology.join(host, inner_switch, inner, where);
      topology.device(inner_switch).group = topology.device(host).group;
    }
    if (rails > 0) topology.join(host, first_leaf + host % gpus, cable, where);
  }
  for (int rail = 0; rail < rails; ++rail) {
    for (int link = 0; link < servers; ++link)
      topology.join(first_leaf + rail, first_spine + link % spines, cable, where);
  }
  return topology;
}

const bool kAdded = Topologies::add("servers", build);

}  // namespace
}  // namespace weft
