#include "routing/path_planner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "routing/path_search.hpp"

namespace weft {
namespace {

void add_once(auto& items, const auto& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

}  // namespace

PathPlanner::Plan PathPlanner::plan(int router, int host, const DownLinks& down) const {
  const bool is_alike = is_alike_for_segment(router, host, down);
  const std::vector<Path> by_table = table_paths(router, host);
  if (by_table.empty()) return {};
  if (by_table.front().front().device == host &&
      (down.empty() || walk(router, host, SourceRoute(), down)))
    return {{{SourceRoute(), host}}};

  if (goes_by_waypoints(policy_.strategy)) {
    std::vector<Planned> paths = spread_detours(router, host, down);
    if (!paths.empty()) return {.paths = std::move(paths), .serves_router = down.empty()};
  }
  const Strategy asked =
      goes_by_waypoints(policy_.strategy) ? Strategy::shortest : policy_.strategy;
  std::vector<Planned> paths =
      usable(policy_.prefers_tables ? by_table : paths_under(asked, router, host), router, host,
             down, asked != Strategy::shortest && down.empty());
  // With none of its own left, a strategy makes do with the least of a wider one's.
  for (auto wider = static_cast<int>(asked);
       paths.empty() && topology_.paths && wider <= static_cast<int>(Strategy::borrow); ++wider) {
    paths = shortest_of(
        usable(paths_under(static_cast<Strategy>(wider), router, host), router, host, down, false),
        router, host);
  }
  if (!paths.empty()) return {paths, is_alike && !goes_by_waypoints(policy_.strategy)};
  if (detours_) paths = shortest_detours(router, host, down);
  if (!paths.empty()) return {paths};
  const std::optional<Path> found = search_path(topology_, router, host, down);
  return {found ? usable({*found}, router, host, down, down.empty()) : paths};
}

std::vector<Path> PathPlanner::table_paths(int router, int host) const {
  std::vector<int> neighbours;
  for (const int port : tables_[router].to(topology_.address(host)).ports)
    add_once(neighbours, topology_.device(router).ports[port].device);
  std::vector<Path> paths;
  paths.reserve(neighbours.size());
  for (const int neighbour : neighbours) paths.push_back({{neighbour}});
  return paths;
}

std::vector<Path> PathPlanner::paths_under(Strategy strategy, int router, int host) const {
  std::vector<Path> paths;
  if (topology_.paths) {
    paths = topology_.paths(router, host, strategy);
  } else if (strategy != Strategy::shortest && !topology_.routing) {
    paths = search_disjoint_paths(topology_, router, host, strategy == Strategy::borrow);
  }
  return paths.empty() ? table_paths(router, host) : paths;
}

std::vector<PathPlanner::Planned> PathPlanner::usable(const std::vector<Path>& paths, int router,
                                                      int host, const DownLinks& down,
                                                      bool must_fit) const {
  std::vector<Planned> planned;
  for (const Path& path : paths) {
    const std::optional<SourceRoute> route = encode(path, router, host);
    if (!route && must_fit) {
      throw InputError(
          policy_.where,
          fmt::format(
              "a route from {} to {} is too long for the source-route header, which steers {} of "
              "the first {} hops, each to one of {} neighbours; use fewer dimensions or hops, or "
              "routing: shortest",
              topology_.device(router).name, topology_.device(host).name, kRouteInstructions,
              kRoutedHops, SourceRoute::kMostNeighbours));
    }
    // A route outlives the fault that it was made for, so it must also hold with every link up.
    const bool is_sound =
        route && ((topology_.routing && down.empty()) || walk(router, host, *route, {}));
    if (is_sound && (down.empty() || walk(router, host, *route, down)))
      add_once(planned, Planned{*route, path.front().device});
  }
  return planned;
}

std::vector<PathPlanner::Planned> PathPlanner::shortest_of(std::vector<Planned> paths, int router,
                                                           int host) const {
  if (paths.empty()) return paths;
  const auto length = [&](const Planned& path) { return walk(router, host, path.route, {}); };
  const std::optional<int> least = length(std::ranges::min(paths, {}, length));
  std::erase_if(paths, [&](const Planned& path) { return length(path) != least; });
  return paths;
}

std::optional<SourceRoute> PathPlanner::encode(const Path& path, int router, int host) const {
  SourceRoute route;
  int device = router;
  for (int hop = 0; hop < std::ssize(path); device = path[hop++].device) {
    const std::vector<Topology::Neighbour>& ports = topology_.device(device).ports;
    const auto leads_there = [&](int port) { return ports[port].device == path[hop].device; };
    const std::vector<int>& usual = tables_[device].to(topology_.address(host)).ports;
    const bool is_usual = std::ranges::any_of(usual, leads_there) &&
                          (path[hop].is_example || std::ranges::all_of(usual, leads_there));
    if (!is_usual &&
        !route.pin(
            hop, std::ranges::find(ports, path[hop].device, &Topology::Neighbour::device)->number))
      return std::nullopt;
  }
  return route;
}

std::optional<int> PathPlanner::walk(int router, int host, SourceRoute route, const DownLinks& down,
                                     const std::function<void(int link)>& visit) const {
  std::vector<Place> places{{router}};
  std::vector<Place> next;
  int hops = 0;
  for (; !places.empty(); places.swap(next), route = route.after_hop(), ++hops) {
    next.clear();
    for (const Place& place : places) {
      if (!take_hop(place, host, route, down, visit, next)) return std::nullopt;
    }
  }
  return hops - 1;
}

/// Adds the routers that a packet may come to next. False if it may be lost or break the order.
bool PathPlanner::take_hop(const Place& place, int host, SourceRoute route, const DownLinks& down,
                           const std::function<void(int link)>& visit,
                           std::vector<Place>& next) const {
  const bool ends_leg = route.is_detour() && !route.after_hop().is_detour();
  // A router leaves out its own links that are down, so one that is up is enough.
  bool goes_on = false;
  bool is_legal = true;
  for_each_output(topology_, tables_, place.device, host, route, [&](int port) {
    const Topology::Neighbour& far = topology_.device(place.device).ports[port];
    if (std::ranges::binary_search(down, far.link)) return;
    if (visit) visit(far.link);
    goes_on = true;
    if (far.device == host) return;
    const std::optional<BufferOrder> order = place.order.after(topology_, place.device, port);
    is_legal &= order && far.device >= topology_.hosts();
    if (order) add_once(next, Place{far.device, ends_leg ? BufferOrder() : *order});
  });
  return goes_on && is_legal;
}

/// A host's i-th link to its router serves each of the router's ports i, i + links, ... Each serves
/// every detour, or the waypoints behind some ports would be used more than the others.
bool PathPlanner::serves(int router, int input, const Planned& path) const {
  if (path.route.is_detour()) return true;
  const std::vector<Topology::Neighbour>& ports = topology_.device(router).ports;
  const auto links = std::ranges::count(ports, ports[input].device, &Topology::Neighbour::device);
  const int index = topology_.links()[ports[input].link].index;
  int position = 0;
  for (const Topology::Neighbour& port : ports) {
    if (port.device < topology_.hosts()) continue;
    if (position++ % links == index && port.device == path.next) return true;
  }
  return false;
}

PathSet PathPlanner::assign(int router, const std::vector<Planned>& paths) const {
  PathSet set;
  for (const Planned& path : paths) set.routes.push_back(path.route);
  if (paths.empty()) set.routes.emplace_back();
  const PathSet::Choice all{0, static_cast<std::uint16_t>(set.routes.size())};

  const std::vector<Topology::Neighbour>& ports = topology_.device(router).ports;
  set.choices.assign(ports.size(), all);
  for (int input = 0; input < std::ssize(ports); ++input) {
    const int host = ports[input].device;
    if (host >= topology_.hosts() || (!paths.empty() && paths.front().route.is_detour())) continue;
    const auto first = static_cast<std::uint16_t>(set.routes.size());
    for (const Planned& path : paths) {
      if (serves(router, input, path)) set.routes.push_back(path.route);
    }
    if (set.routes.size() > first)
      set.choices[input] = {first, static_cast<std::uint16_t>(set.routes.size() - first)};
  }
  return set;
}

std::vector<int> PathPlanner::ports_for(int host, int router,
                                        const std::vector<Planned>& paths) const {
  std::vector<int> own;
  const std::vector<Topology::Neighbour>& ports = topology_.device(host).ports;
  for (int port = 0; port < std::ssize(ports); ++port) {
    const auto is_served = [&](const Planned& path) {
      return serves(router, ports[port].port, path);
    };
    if (ports[port].device == router && std::ranges::any_of(paths, is_served)) own.push_back(port);
  }
  return own;
}

bool PathPlanner::is_alike_for_segment(int router, int host, const DownLinks& down) const {
  const auto is_near = [&](int device) {
    return tables_[device].has_page(segment_of(topology_.address(host)));
  };
  return !is_near(router) && std::ranges::none_of(down, [&](int link) {
    return is_near(topology_.links()[link].one) || is_near(topology_.links()[link].other);
  });
}

PortPlace place_of(const Topology& topology, int router, int port) {
  const Topology::Neighbour& far = topology.device(router).ports[port];
  const bool is_host = far.device < topology.hosts();
  return {
      .in_rank = static_cast<std::uint16_t>(is_host ? 0 : topology.level_at(far.device, far.port)),
      .out_rank = static_cast<std::uint16_t>(topology.level_at(router, port)),
      .neighbour = static_cast<std::uint16_t>(far.number),
      .is_host = is_host,
      .dimension = topology.links()[far.link].dimension};
}

std::vector<PortPlace> places_of(const Topology& topology, int router) {
  std::vector<PortPlace> places(topology.device(router).ports.size());
  for (int port = 0; port < std::ssize(places); ++port)
    places[port] = place_of(topology, router, port);
  return places;
}

std::vector<int> routers_of(const Topology& topology, int host) {
  std::vector<int> routers;
  for (const Topology::Neighbour& far : topology.device(host).ports) {
    if (far.device >= topology.hosts()) add_once(routers, far.device);
  }
  return routers;
}

}  // namespace weft
