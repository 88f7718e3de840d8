#include "software/group_links.hpp"

#include <algorithm>

#include "routing/routing.hpp"

namespace weft {
namespace {

double payload_rate(const FabricSketch& fabric, int from, int to) {
  const int network = network_between(fabric.topology, fabric.routes, from, to);
  const DeviceSketch& devices = fabric.networks[network];
  return static_cast<double>(fabric.topology.rate_of(from, network).bits_per_second()) / 8 *
         devices.payload / (devices.payload + devices.overhead);
}

}  // namespace

double GroupLinks::bus_rate() const {
  if (nodes == 1) return local_rate;
  return local_rate == 0 ? nics * nic_rate : std::min(local_rate, nics * nic_rate);
}

bool is_peer_to_peer(const Software& software, const Topology& topology, int from, int to) {
  const int size = topology.server_size;
  return software.is_all_peer_to_peer || (size > 0 && from / size == to / size);
}

GroupLinks links_of(const Software& software, const FabricSketch& fabric, const Hosts& hosts) {
  const Topology& topology = fabric.topology;
  GroupLinks links{.ranks = static_cast<int>(hosts.size())};
  for (std::size_t member = 1; member < hosts.size(); ++member) {
    const int from = hosts[member - 1];
    const int to = hosts[member];
    const bool is_local = is_peer_to_peer(software, topology, from, to);
    links.nodes += is_local ? 0 : 1;
    // The first of each kind stands for all.
    double& rate = is_local ? links.local_rate : links.nic_rate;
    if (rate == 0) rate = payload_rate(fabric, from, to);
  }
  if (links.nodes > 1) links.nics = rails_of(shape_of(topology, hosts));
  // Each node must be a whole line of the group's first axis.
  if (links.ranks_per_node() > 1 && (links.nodes == 1 || links.nics * links.nodes == links.ranks))
    links.can_reduce = fabric.between(hosts[0], hosts[1]).lacks_in_switch.empty();
  return links;
}

}  // namespace weft
