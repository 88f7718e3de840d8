#pragma once

#include <optional>
#include <vector>

#include "routing/routing.hpp"
#include "topology/topology.hpp"
#include "traffic/traffic.hpp"

namespace weft {

/// A host that goes down.
struct HostFailure {
  int host;
  Time at;
  std::optional<Time> taken_over;  ///< when the last of its messages is handed to a spare
};

/// The first stage of a `Plan`: the devices and links, and the traffic that they are to carry.
struct Network {
  Seed seed;
  Topology topology;
  std::vector<RouteTable> routes;          ///< by device
  std::vector<HostFailure> host_failures;  ///< in order of time
  Traffic traffic;

  bool has_outages() const;
  bool has_outages(int network) const;
  /// The sum of a host's links, before any fault.
  Rate host_rate(int host) const { return topology.rate_of(host); }
  int network_between(int from, int to) const {
    return weft::network_between(topology, routes, from, to);
  }
  /// Likewise, to a host's address or a group's.
  int network_to(int from, int address) const {
    return address < topology.addresses()
               ? network_between(from, topology.host_at(address))
               : topology.network_at(from, routes[from].to(address).ports.front());
  }
  /// Calls `visit(demand)` for those that one network carries.
  void for_each_demand_on(int network, auto visit) const {
    traffic.for_each_demand([&](const Demand& demand) {
      if (network_between(demand.from, demand.to) == network) visit(demand);
    });
  }
  /// The tables that are made for the links that are left.
  std::vector<RouteTable> tables_without(DownLinks down) const;
};

}  // namespace weft
