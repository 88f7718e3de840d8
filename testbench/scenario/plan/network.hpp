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
  Rate serdes_rate;
  Traffic traffic;

  bool has_outages() const;
  /// The sum of a host's links, before any fault.
  Rate host_rate(int host) const { return topology.rate_of(host); }
  int serdes_lanes(Rate link) const {
    return static_cast<int>(divide_up(link.bits_per_second(), serdes_rate.bits_per_second()));
  }
  /// The tables that are made for the links that are left.
  std::vector<RouteTable> tables_without(DownLinks down) const;
};

}  // namespace weft
