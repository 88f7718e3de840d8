#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/time.hpp"
#include "weft/protocol/source_route.hpp"
#include "weft/spec/segment_table.hpp"

namespace weft {

/// The ports by which a switch may send to one destination.
struct Route {
  std::vector<int> ports;  ///< in rising order; none where there is no route
  bool by_input = false;   ///< input i takes ports[i mod size], whatever the balancing

  /// The ports as bits, for a device of up to 64.
  std::uint64_t mask() const;
  bool operator==(const Route&) const = default;
};

/// One write to a device's tables while it runs.
struct RouteChange {
  struct Path {
    int input;
    int way;
    SourceRoute route;
  };

  Time at;
  int destination;
  Route route;
  std::optional<Path> path;  ///< if given, this changes and not `route`
  bool resend = false;       ///< a NIC takes what it has in flight there as lost
};

/// A route for each destination address. Equal routes are stored once.
class RouteTable {
 public:
  void set(std::span<const int> destinations, Route route);
  void set(int destination, Route route) { set({&destination, 1}, std::move(route)); }
  /// Routes every address of one segment, in one entry.
  void set_segment(int segment, Route route);
  /// Makes every route go by the input.
  void go_by_input() {
    for (Route& route : routes_) route.by_input = route.ports.size() > 1;
  }
  /// Gives an address an entry of its own.
  void separate(int destination) { set(destination, to(destination)); }
  /// For the first `count` destinations, in constant space. It replaces earlier routes.
  void set_all(int count, Route route);

  const Route& to(int destination) const { return routes_[index_of(destination)]; }
  bool allows(int destination, int port) const { return members_[index_of(destination)].has(port); }
  /// One more than the highest address that can have a route.
  int destinations() const {
    return destinations_ != 0 ? destinations_ : indices_.segments() * kSegmentSize;
  }
  /// Whether the addresses of a segment have an entry each.
  bool has_page(int segment) const {
    return indices_.has_page(segment) ||
           (destinations_ % kSegmentSize != 0 && segment == segment_of(destinations_));
  }

 private:
  std::size_t index_of(int destination) const {
    return destination < destinations_ ? common_ : indices_.at(destination);
  }
  std::uint16_t intern(Route route);
  /// Gives each destination of the common route an entry of its own.
  void spell_out();

  int destinations_ = 0;  // that have the common route; then there is no other
  std::uint16_t common_ = 0;
  SegmentTable indices_;
  std::vector<Route> routes_{1};
  std::vector<PortSet> members_{1};  // of each route
};

}  // namespace weft
