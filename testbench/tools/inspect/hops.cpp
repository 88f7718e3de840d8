#include <algorithm>
#include <map>

#include "inspect/metrics.hpp"

namespace weft {
namespace {

/// Some senders' packets, which have come to one device.
struct Crowd {
  std::int64_t senders = 0;
  std::int64_t total = 0;
  int most = 0;

  void join(const Crowd& other, int hops) {
    senders += other.senders;
    total += other.total + other.senders * hops;
    most = std::max(most, other.most + hops);
  }
};

struct Leg {
  int end;
  int hops = 0;
};

/// All of a route's ports lead equally far, so the first stands for them.
template <class Stops>
Leg follow(const Plan& plan, int start, int host, Stops stops_at) {
  const Topology& topology = plan.topology;
  Leg leg{start};
  while (leg.end != host && !stops_at(leg.end)) {
    const Route& route = plan.routes[leg.end].to(topology.address(host));
    if (route.ports.empty()) break;
    const Topology::Neighbour& far = topology.device(leg.end).ports[route.ports.front()];
    leg = {far.device, leg.hops + (topology.joins_switches(topology.links()[far.link]) ? 1 : 0)};
    if (far.device < topology.hosts()) break;
  }
  return leg;
}

/// A host with one neighbour starts from that.
int start_of(const Topology& topology, int host) {
  const std::vector<Topology::Neighbour>& ports = topology.device(host).ports;
  const bool has_one =
      std::ranges::all_of(ports, [](const Topology::Neighbour& far) { return far.number == 0; });
  return has_one && ports.front().device >= topology.hosts() ? ports.front().device : host;
}

}  // namespace

Hops count_hops(const Plan& plan) {
  const Topology& topology = plan.topology;
  std::map<int, Crowd> starts;
  for (int host = 0; host < topology.workers(); ++host) ++starts[start_of(topology, host)].senders;

  Crowd arrived;
  for (const std::vector<int>& hosts : topology.hosts_by_segment()) {
    // Until a device tells the segment's hosts apart, one of them stands for all.
    const int segment = segment_of(topology.address(hosts.front()));
    const auto tells_apart = [&](int device) {
      return plan.routes[device].has_page(segment) ||
             (device < topology.hosts() && segment_of(topology.address(device)) == segment);
    };
    std::map<int, Crowd> near;
    for (const auto& [start, crowd] : starts) {
      const Leg leg = follow(plan, start, hosts.front(), tells_apart);
      near[leg.end].join(crowd, leg.hops);
    }
    for (const int host : hosts) {
      if (host >= topology.workers()) continue;
      for (const auto& [device, crowd] : near) {
        const Leg leg = follow(plan, device, host, [](int /*device*/) { return false; });
        if (leg.end == host) arrived.join(crowd, leg.hops);
      }
    }
  }
  // Each host has reached itself, in no hops.
  return {arrived.senders - topology.workers(), arrived.total, arrived.most};
}

}  // namespace weft
