#include "weft/checkers/route_checker.hpp"

#include <algorithm>

#include "weft/protocol/packet.hpp"

namespace weft {

void RouteChecker::expect(const RouteChange& change) {
  if (change.path) paths_.emplace(change.destination, change.path->route.bits());
  if (!change.path && change.route.ports.empty()) withdrawn_.insert(change.destination);
  for (const int port : change.route.ports) ports_.emplace(change.destination, port);
}

void RouteChecker::check(const Header& header, int input, const Routed& routed) const {
  const std::vector<PortPlace>& places = setup_.places;
  const bool is_from_host = !places.empty() && places[input].is_host;
  if (is_from_host && setup_.spec.lanes.per_class == kLanesForDetours &&
      has_chosen_on_a_detour(header, input, routed))
    return;
  const SourceRoute path =
      is_from_host ? path_given(header, input, routed) : SourceRoute(header.route);
  if (routed.misrouted != Misroute::none) return check_misroute(header, path, routed.misrouted);
  if (is_from_host && path.is_detour())
    fail_on(header, "leaves by port {}, neither on its detour nor in place of it", routed.port);
  if (setup_.spec.hop_limit != 0 && path.is_spent() && path.hops() >= setup_.spec.hop_limit)
    fail_on(header, "goes on past the hop limit");
  if (routed.route != route_after(path).bits())
    fail_on(header, "is given a source route that is not its own");

  const std::optional<int> named = places.empty() ? std::nullopt : path.neighbour();
  if (routed.port >= setup_.spec.ports + setup_.groups.replicators ||
      !(named ? places[routed.port].neighbour == *named
              : table_allows(target_of(header, path), routed.port))) {
    fail_on(header, "is sent to port {}, which is not on its route", routed.port);
  }
  if (const int lane = lane_for(header, input, routed.port, path); routed.lane != lane)
    fail_on(header, "is put on lane {}, and belongs on {}", routed.lane, lane);
}

SourceRoute RouteChecker::route_after(SourceRoute path) const {
  const SourceRoute next = setup_.places.empty() ? path : path.after_hop();
  if (setup_.spec.hop_limit == 0 || !next.is_spent()) return next;
  return next.with_hops(path.is_spent() ? path.hops() + 1 : 0);
}

int RouteChecker::lane_for(const Header& header, int input, int output, SourceRoute path) const {
  const int per_class = setup_.spec.lanes.per_class;
  if (per_class == 1 || setup_.places.empty()) return header.lane;
  const PortPlace& from = setup_.places[input];
  const PortPlace& to = setup_.places[output];
  const int first = header.lane / per_class * per_class;
  if (to.is_host) return first;
  const int pair = first + (path.is_detour() ? kLanesInPair : 0);
  const bool goes_on = header.lane / 2 * 2 == pair && from.dimension == to.dimension;
  return pair + (goes_on && (header.lane % 2 == 1 || to.out_rank <= from.in_rank) ? 1 : 0);
}

/// Whether a packet from a host takes a detour that is installed, or the port that stands for it.
bool RouteChecker::has_chosen_on_a_detour(const Header& header, int input,
                                          const Routed& routed) const {
  const auto takes = [&](int port, SourceRoute path) {
    return routed.misrouted == Misroute::none && routed.port == port &&
           routed.route == route_after(path).bits() &&
           routed.lane == lane_for(header, input, port, path);
  };
  const auto explains = [&](SourceRoute path) {
    return path.is_detour() &&
           (takes(path.detour().port, path.as_sent()) ||
            (path.is_optional() && takes(path.detour().minimal_port, SourceRoute())));
  };
  return explains(installed(header, input)) ||
         std::any_of(paths_.lower_bound({header.destination, 0}),
                     paths_.lower_bound({header.destination + 1, 0}),
                     [&](const auto& change) { return explains(SourceRoute(change.second)); });
}

void RouteChecker::check_misroute(const Header& header, SourceRoute path, Misroute misroute) const {
  if (misroute == Misroute::hop_limit) {
    if (setup_.spec.hop_limit != 0 && path.is_spent() && path.hops() >= setup_.spec.hop_limit)
      return;
    fail_on(header, "is within the hop limit, and is dropped");
  }
  const std::optional<int> named = setup_.places.empty() ? std::nullopt : path.neighbour();
  const bool has_route = named
                             ? std::ranges::count(setup_.places, *named, &PortPlace::neighbour) != 0
                             : !setup_.routes.to(target_of(header, path)).ports.empty();
  if (has_route && !withdrawn_.contains(target_of(header, path)) &&
      !withdrawn_.contains(header.destination))
    fail_on(header, "has a route, and is dropped");
}

/// The installed route that a packet from a host seems to be given.
SourceRoute RouteChecker::path_given(const Header& header, int input, const Routed& routed) const {
  const SourceRoute given(routed.route);
  const std::uint64_t at_first_hop =
      (given.is_spent() ? given.with_hops(0) : given).bits() & ~std::uint64_t{0xf};
  if (paths_.contains({header.destination, at_first_hop})) return SourceRoute(at_first_hop);
  return installed(header, input);
}

SourceRoute RouteChecker::installed(const Header& header, int input) const {
  const PathTable::Paths& paths = setup_.paths.to(header.destination);
  const bool has_path = paths && !setup_.routes.to(header.destination).ports.empty();
  return has_path ? paths->route(input, header.entropy % kPathWays) : SourceRoute();
}

}  // namespace weft
