#include "collective/link_loads.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <cmath>

#include "routing/routing.hpp"

namespace weft {

const DeviceSketch& FabricSketch::between(int from, int to) const {
  return networks[network_between(topology, routes, from, to)];
}

Time FabricSketch::latency(int from, int to) const {
  const auto path = trace_path(topology, routes, from, to);
  if (!path) return kNever;
  const DeviceSketch& devices = between(from, to);
  Time time = 2 * devices.nic_latency;
  for (const Step& step : *path) {
    const Role role = topology.device(step.device).role;
    if (role != Role::host)
      time += role == Role::router ? devices.router_latency : devices.switch_latency;
    time += topology.link_at(step.device, step.port).delay;
  }
  return devices.asks_first ? 3 * time : time;
}

void LinkLoads::add(int from, int to, double wire_bytes) {
  const Topology& topology = fabric_.topology;
  boost::container::flat_map<int, double> shares{{from, 1}};  // by device, after some hops
  boost::container::flat_map<int, double> next;
  bool has_had_chance = false;
  for (; !shares.empty(); shares.swap(next), next.clear()) {
    for (const auto& [device, whole] : shares) {
      const auto& [ports, by_input] = fabric_.routes[device].to(topology.address(to));
      // A host's connections take its ports in turn.
      const bool is_by_chance = device != from && !by_input;
      const double share = whole / static_cast<double>(ports.size());
      has_had_chance |= is_by_chance && ports.size() > 1;
      for (const int port : ports) {
        const Topology::Neighbour& far = topology.device(device).ports[port];
        Load& load = loads_[2 * far.link + (far.device < device ? 1 : 0)];
        load.mean += wire_bytes * share;
        if (has_had_chance)
          load.variance += wire_bytes * wire_bytes * std::max(share * (1 - share), 0.0);
        load.most += wire_bytes;
        load.largest = std::max(load.largest, wire_bytes);
        if (far.device >= topology.hosts()) next[far.device] += share;
      }
    }
  }
}

void LinkLoads::add(const LinkLoads& other) {
  for (const auto& [link, more] : other.loads_) {
    Load& load = loads_[link];
    load = {load.mean + more.mean, load.variance + more.variance, load.most + more.most,
            std::max(load.largest, more.largest)};
  }
}

double LinkLoads::seconds() const {
  double longest = 0;
  for (const auto& [link, load] : loads_) {
    const Topology::Link& cable = fabric_.topology.links()[link / 2];
    const double bytes =
        fabric_.networks[cable.network].sprays
            ? load.mean
            : std::clamp(load.mean + 2 * std::sqrt(load.variance), load.largest, load.most);
    const Rate rate = cable.spec.rate;
    longest = std::max(longest, 8 * bytes / static_cast<double>(rate.bits_per_second()));
  }
  return longest;
}

}  // namespace weft
