#include "collective/relays.hpp"

#include "routing/routing.hpp"

namespace weft {
namespace {

void go_on_to(const FabricSketch& fabric, int host, Way& way) {
  if (host == way.back()) return;
  if (const auto relay = needed_relay(fabric.topology, fabric.routes, way.back(), host))
    way.push_back(*relay);
  way.push_back(host);
}

}  // namespace

std::optional<int> needed_relay(const Topology& topology, const std::vector<RouteTable>& routes,
                                int from, int to) {
  const int size = topology.server_size;
  if (size == 0 || from / size == to / size || from % size == to % size ||
      trace_path(topology, routes, from, to))
    return std::nullopt;
  return from - from % size + to % size;
}

Way way_between(const FabricSketch& fabric, int from, int to) {
  Way way{from};
  go_on_to(fabric, to, way);
  return way;
}

Way way_of(const FabricSketch& fabric, std::span<const int> hosts, const Schedule& schedule,
           int member, int peer, int rail) {
  Way way{hosts[member]};
  if (rail != Schedule::kNoRail) {
    for (const int end : {member, peer}) go_on_to(fabric, hosts[schedule.on_rail(end, rail)], way);
  }
  go_on_to(fabric, hosts[peer], way);
  return way;
}

}  // namespace weft
