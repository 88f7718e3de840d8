// Servers of GPUs, on two networks. Each server has switches of its own. Between servers, the i-th
// GPU of each is on the i-th rail, and spines join the rails' leaves.

#include <fmt/format.h>

#include <cmath>

#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {
namespace {

const KeyTable kTable{"servers", {"scenario.topology"}};
const WholeKey kServers{kTable,
                        "servers",
                        kRequired,
                        {1, 8192},
                        "The servers. The i-th GPUs of all of them share a *rail*."};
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
const WholeKey kServersPerLeaf{kTable,
                               "servers_per_leaf",
                               Rule{"all, up to 256"},
                               {1, kMaxPorts / 2},
                               "Each rail has a leaf `T` for so many servers."};
const NumberKey kOversubscription{
    kTable,
    "oversubscription",
    1,
    {1, 256},
    "A leaf's links to servers, over its links to spines. Those are rounded up."};
const FlagKey kRailOnly{
    kTable, "rail_only", false,
    "No spine joins two rails, so traffic [crosses its server](machines.md#rails) to change rail."};
const WholeKey kSpines{
    kTable,
    "spines",
    Rule{"one for every 64 uplinks, and at most one for each uplink of a leaf"},
    {0, kMaxPorts},
    "The spines `S` above the leaves. Under `rail_only`, each rail of several leaves has so many."};

/// The network between servers.
struct Rails {
  int rails = 0;
  int servers_per_leaf = 1;
  int leaves = 0;   // of each rail
  int uplinks = 0;  // of each leaf
  int spines = 0;   // that a leaf is joined to
  bool are_apart = false;
};

Rails read_rails(Section& section, int servers, int gpus) {
  Rails rails{.rails = servers > 1 ? gpus : 0};
  rails.servers_per_leaf =
      std::min(section.read(kServersPerLeaf, std::min(servers, kMaxPorts / 2)), servers);
  if (!section.has(kServersPerLeaf)) section.forget(kServersPerLeaf);
  rails.leaves = divide_up(servers, rails.servers_per_leaf);
  rails.uplinks =
      static_cast<int>(std::ceil(rails.servers_per_leaf / section.read(kOversubscription)));
  rails.are_apart = section.read(kRailOnly, servers > 1 && section.peek(kSpines) == "0");
  if (servers == 1 || (rails.are_apart && rails.leaves == 1)) {
    section.read(kSpines, 0);
    if (section.peek(kSpines) == "0") section.forget(kSpines);
    for (const char* key : {"spines", "oversubscription"})
      if (section.peek(key) != "0")
        section.ignore(key, servers == 1 ? "there is one server" : "each rail is one leaf");
    rails.uplinks = 0;
    return rails;
  }
  const int links = rails.uplinks * rails.leaves * (rails.are_apart ? 1 : gpus);
  if (section.peek(kSpines) == "0")
    section.refuse(kSpines,
                   "should be 1 or more: the rails, or the leaves of each, need to be joined");
  rails.spines =
      section.read(kSpines, std::min(divide_up(links, 64), rails.uplinks), {1, rails.uplinks});
  return rails;
}

Topology build(Section& section, const Topology::Cable& cable) {
  const int servers = section.read(kServers);
  const int gpus = section.read(kGpus);
  const int inner_switches = section.read(kInnerSwitches);
  const int inner_links =
      section.read(kInnerLinks, std::max(18, inner_switches), {inner_switches, kMaxNicPorts - 1});
  Topology topology;
  Topology::Cable inner = cable.delayed(section, kInnerDelay);
  inner.spec.rate = section.read(kInnerRate, cable.spec.rate);
  inner.medium = Medium::board;
  inner.network = topology.network_named(kInServer);
  const auto [rails, servers_per_leaf, leaves, uplinks, spines, are_apart] =
      read_rails(section, servers, gpus);
  const Location where = section.where();

  topology.server_size = gpus;
  topology.add_numbered("H", servers * gpus, Role::host, where);
  const int first_inner =
      topology.add_numbered("N", servers * inner_switches, Role::switch_, where);
  const int first_leaf = topology.add_numbered("T", rails * leaves, Role::switch_, where);
  const int first_spine =
      topology.add_numbered("S", spines * (are_apart ? rails : 1), Role::switch_, where);
  for (int host = 0; host < servers * gpus; ++host) {
    const int server = host / gpus;
    topology.device(host).group = fmt::format("server {}", server);
    for (int link = 0; link < inner_links; ++link) {
      const int inner_switch = first_inner + server * inner_switches + link % inner_switches;
      topology.join(host, inner_switch, inner, where);
      topology.device(inner_switch).group = topology.device(host).group;
    }
    if (rails > 0)
      topology.join(host, first_leaf + server / servers_per_leaf * rails + host % gpus, cable,
                    where);
  }
  for (int leaf = 0; leaf < rails * leaves; ++leaf) {
    const int own_spines = first_spine + (are_apart ? leaf % rails * spines : 0);
    for (int link = 0; link < uplinks; ++link)
      topology.join(first_leaf + leaf, own_spines + link % spines, cable, where);
  }
  return topology;
}

const bool kAdded = Topologies::add("servers", build);

}  // namespace
}  // namespace weft
