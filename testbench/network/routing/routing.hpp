#pragma once

#include <optional>
#include <vector>

#include "topology/topology.hpp"

namespace weft {

/// Links that are down, in rising order.
using DownLinks = std::vector<int>;
DownLinks links_down_at(const Topology& topology, Time time);

/// Those of a route whose links are up.
std::vector<int> ports_up(const Topology& topology, int device, const Route& route,
                          const DownLinks& down);

/// By device: every port that is on a path of least cost, and of those of fewest links. Hosts relay
/// nothing.
std::vector<RouteTable> shortest_paths(const Topology& topology, const DownLinks& down = {});
/// The switches' tables once they have been made anew. Where no path is left the healthy route
/// stays, and its packets are lost at the link that is down.
std::vector<RouteTable> routes_without(const Topology& topology,
                                       const std::vector<RouteTable>& healthy,
                                       const DownLinks& down);

/// Leaves each switch or router of the given kind one port for each destination, as a subnet
/// manager does: of those that its route allows, the one that carries the fewest destinations.
void balance_centrally(const Topology& topology, const std::vector<int>& devices,
                       std::vector<RouteTable>& tables);

/// Calls `visit(port)` for each that a packet may leave a device by.
template <class Visit>
void for_each_output(const Topology& topology, const std::vector<RouteTable>& tables, int device,
                     int host, SourceRoute route, Visit visit) {
  const std::optional<int> named = route.neighbour();
  if (!named) {
    for (const int port : tables[device].to(route.target(topology.address(host))).ports)
      visit(port);
    return;
  }
  const std::vector<Topology::Neighbour>& ports = topology.device(device).ports;
  for (int port = 0; port < std::ssize(ports); ++port) {
    if (ports[port].number == *named) visit(port);
  }
}

/// Calls `visit` with each route that a packet may be given, where this one is installed.
void for_each_outcome(SourceRoute installed, auto visit) {
  visit(installed.is_detour() ? installed.as_sent() : installed);
  if (installed.is_optional()) visit(SourceRoute());
}

/// Where a path stands in the order of buffers that keeps one pair of lanes free of deadlock.
struct BufferOrder {
  int dimension = 0;
  int level = 0;
  int falls = 0;

  /// Nothing if the path may not go on by that port.
  std::optional<BufferOrder> after(const Topology& topology, int device, int port) const;
  auto operator<=>(const BufferOrder&) const = default;
};

/// One hop of a path: a device, and the port by which it is left.
struct Step {
  int device;
  int port;
};

/// One of the paths from host to host, if there is any. `route` applies from the first router.
std::optional<std::vector<Step>> trace_path(const Topology& topology,
                                            const std::vector<RouteTable>& tables, int from, int to,
                                            SourceRoute route = SourceRoute());
/// The same, from one port of a host.
std::optional<std::vector<Step>> trace_path(const Topology& topology,
                                            const std::vector<RouteTable>& tables, Step first,
                                            int to, SourceRoute route);

/// The network on which one host sends to another; its first, if none leads there.
int network_between(const Topology& topology, const std::vector<RouteTable>& tables, int from,
                    int to);

}  // namespace weft
