#include "collective/link_loads.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <cmath>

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
  fabric_.is_symmetric ? add_on_first_path(from, to, wire_bytes)
                       : add_on_every_path(from, to, wire_bytes);
}

void LinkLoads::add_share(Step step, double wire_bytes, double share, bool is_by_chance) {
  const Topology::Neighbour& far = fabric_.topology.device(step.device).ports[step.port];
  Load& load = loads_[2 * far.link + (far.device < step.device ? 1 : 0)];
  load.mean += wire_bytes * share;
  if (is_by_chance) load.variance += wire_bytes * wire_bytes * std::max(share * (1 - share), 0.0);
  load.most += wire_bytes;
  load.largest = std::max(load.largest, wire_bytes);
}

void LinkLoads::add_on_first_path(int from, int to, double wire_bytes) {
  const Topology& topology = fabric_.topology;
  const auto ports_of = [&](int device, int host) -> const std::vector<int>& {
    return fabric_.routes[device].to(topology.address(host)).ports;
  };
  double share = 1;
  bool has_had_chance = false;
  for (int device = from; device == from || device >= topology.hosts();) {
    const auto& [ports, by_input] = fabric_.routes[device].to(topology.address(to));
    if (ports.empty()) return;
    share /= static_cast<double>(ports.size());
    has_had_chance |= !by_input && ports.size() > 1;
    add_share({device, ports.front()}, wire_bytes, share, has_had_chance);
    device = topology.device(device).ports[ports.front()].device;
    if (device == to) return;
    // As much comes by each link that leads back to the sender.
    share *= static_cast<double>(ports_of(device, from).size());
  }
}

void LinkLoads::add_on_every_path(int from, int to, double wire_bytes) {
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
        add_share({device, port}, wire_bytes, share, has_had_chance);
        const int far = topology.device(device).ports[port].device;
        if (far >= topology.hosts()) next[far] += share;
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

double LinkLoads::likely_bytes(const Load& load, const Topology::Link& cable) const {
  if (fabric_.networks[cable.network].sprays) return load.mean;
  return std::clamp(load.mean + 2 * std::sqrt(load.variance), load.largest, load.most);
}

double LinkLoads::seconds() const {
  double longest = 0;
  for (const auto& [link, load] : loads_) {
    const Topology::Link& cable = fabric_.topology.links()[link / 2];
    const Rate rate = cable.spec.rate;
    longest = std::max(longest,
                       8 * likely_bytes(load, cable) / static_cast<double>(rate.bits_per_second()));
  }
  return longest;
}

double LinkLoads::most_bytes_between_switches() const {
  double most = 0;
  for (const auto& [link, load] : loads_) {
    const Topology::Link& cable = fabric_.topology.links()[link / 2];
    if (std::min(cable.one, cable.other) >= fabric_.topology.hosts())
      most = std::max(most, likely_bytes(load, cable));
  }
  return most;
}

}  // namespace weft
