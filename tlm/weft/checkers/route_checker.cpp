#include "weft/checkers/route_checker.hpp"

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
  const SourceRoute path =
      is_from_host ? path_given(header, input, routed) : SourceRoute(header.route);
  if (routed.misrouted != Misroute::none) return check_misroute(header, path, routed.misrouted);
  SourceRoute next = places.empty() ? path : path.after_hop();
  if (setup_.spec.hop_limit != 0 && next.is_spent()) {
    if (path.is_spent() && path.hops() >= setup_.spec.hop_limit)
      fail_on(header, "goes on past the hop limit");
    next = next.with_hops(path.is_spent() ? path.hops() + 1 : 0);
  }
  if (routed.route != next.bits()) {
    fail_on(header, "is given a source route that is not its own");
  }

  const std::optional<int> named = places.empty() ? std::nullopt : path.neighbour();
  if (routed.port >= setup_.spec.ports + setup_.groups.replicators ||
      !(named ? places[routed.port].neighbour == *named
              : table_allows(header.destination, routed.port))) {
    fail_on(header, "is sent to port {}, which is not on its route", routed.port);
  }

  int lane = header.lane;
  if (setup_.spec.lanes.paired && !places.empty()) {
    const PortPlace& output = places[routed.port];
    const bool is_upper = lane % 2 == 1 || output.out_rank <= places[input].in_rank;
    lane = lane / 2 * 2 + (is_upper && !output.is_host ? 1 : 0);
  }
  if (routed.lane != lane) {
    fail_on(header, "is put on lane {}, and belongs on {}", routed.lane, lane);
  }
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
                             : !setup_.routes.to(header.destination).ports.empty();
  if (has_route && !withdrawn_.contains(header.destination))
    fail_on(header, "has a route, and is dropped");
}

/// The installed route that a packet from a host seems to be given.
SourceRoute RouteChecker::path_given(const Header& header, int input, const Routed& routed) const {
  const SourceRoute given(routed.route);
  const std::uint64_t at_first_hop =
      (given.is_spent() ? given.with_hops(0) : given).bits() & ~std::uint64_t{0xf};
  if (paths_.contains({header.destination, at_first_hop})) return SourceRoute(at_first_hop);
  const PathTable::Paths& paths = setup_.paths.to(header.destination);
  const bool has_path = paths && !setup_.routes.to(header.destination).ports.empty();
  return has_path ? paths->route(input, header.entropy % kPathWays) : SourceRoute();
}

}  // namespace weft
