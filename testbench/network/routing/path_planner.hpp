#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "routing/detours.hpp"
#include "routing/routing.hpp"
#include "weft/spec/path_table.hpp"
#include "weft/spec/port_place.hpp"

namespace weft {

/// Which source routes a scenario wants.
struct PathPolicy {
  Strategy strategy = Strategy::shortest;
  /// Keep to the tables' own paths for as long as one of them works.
  bool prefers_tables = false;
  Location where;  ///< of the setting, for errors
  bool has_lanes_for_detours = false;
};

/// The control software of all-path routing: it chooses source routes whose levels fall at most
/// once, and that avoid the links that are down. The routers' tables never change.
class PathPlanner {
 public:
  struct Planned {
    SourceRoute route;
    int next;  ///< the device after the first router

    bool operator==(const Planned&) const = default;
  };
  struct Plan {
    std::vector<Planned> paths;   ///< none if there is no way
    bool serves_segment = false;  ///< it is the plan for every host of the segment
    bool serves_router = false;   ///< or for every host that has only this one's router
  };

  /// Keeps references to the first two.
  PathPlanner(const Topology& topology, const std::vector<RouteTable>& tables, PathPolicy policy)
      : topology_(topology), tables_(tables), policy_(std::move(policy)) {
    if (policy_.has_lanes_for_detours) detours_.emplace(topology, tables);
  }

  /// Throws `InputError` if, with every link up, a path that is needed does not fit the header.
  Plan plan(int router, int host, const DownLinks& down = {}) const;
  /// Shares out the paths among the ports of the router's hosts.
  PathSet assign(int router, const std::vector<Planned>& paths) const;
  /// The ports of a host, of those that lead to `router`, that have a path of their own.
  std::vector<int> ports_for(int host, int router, const std::vector<Planned>& paths) const;

  /// Follows every branch of a route, and calls `visit` for its links. Gives the links of the
  /// longest or, if a branch is lost or its levels fall twice, nothing.
  std::optional<int> walk(int router, int host, SourceRoute route, const DownLinks& down,
                          const std::function<void(int link)>& visit = {}) const;

 private:
  struct Place {
    int device;
    BufferOrder order;
    bool operator==(const Place&) const = default;
  };

  // In planned_detours.cpp.
  std::vector<Planned> spread_detours(int router, int host, const DownLinks& down) const;
  std::vector<Planned> shortest_detours(int router, int host, const DownLinks& down) const;
  std::vector<int> minimal_ports(int router, int host, const DownLinks& down) const;
  std::optional<Planned> usable(const Detour& detour, int router, int host,
                                const DownLinks& down) const;

  bool take_hop(const Place& place, int host, SourceRoute route, const DownLinks& down,
                const std::function<void(int link)>& visit, std::vector<Place>& next) const;
  std::vector<Path> table_paths(int router, int host) const;
  std::vector<Path> paths_under(Strategy strategy, int router, int host) const;
  std::vector<Planned> usable(const std::vector<Path>& paths, int router, int host,
                              const DownLinks& down, bool must_fit) const;
  std::vector<Planned> shortest_of(std::vector<Planned> paths, int router, int host) const;
  std::optional<SourceRoute> encode(const Path& path, int router, int host) const;
  bool serves(int router, int input, const Planned& path) const;
  bool is_alike_for_segment(int router, int host, const DownLinks& down) const;

  const Topology& topology_;
  const std::vector<RouteTable>& tables_;
  PathPolicy policy_;
  std::optional<Detours> detours_;
};

PortPlace place_of(const Topology& topology, int router, int port);
/// What a router's registers are told of its ports.
std::vector<PortPlace> places_of(const Topology& topology, int router);
/// The different routers that a host has links to.
std::vector<int> routers_of(const Topology& topology, int host);

}  // namespace weft
