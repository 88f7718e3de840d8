#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/prefetch.hpp"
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

/// A route for each destination address. Equal routes are stored once, and copies of a table share
/// its entries until one of them is changed.
class RouteTable {
 public:
  RouteTable() = default;
  // With no move, no table is left without entries.
  RouteTable(const RouteTable&) = default;
  RouteTable& operator=(const RouteTable&) = default;
  ~RouteTable() = default;

  /// A whole segment among them takes one entry.
  void set(std::span<const int> destinations, Route route);
  void set(int destination, Route route) { set({&destination, 1}, std::move(route)); }
  /// Routes every address of one segment, in one entry.
  void set_segment(int segment, Route route);
  /// Makes every route go by the input.
  void go_by_input();
  /// Gives an address an entry of its own.
  void separate(int destination) { set(destination, to(destination)); }
  /// For the first `count` destinations, in constant space. It replaces earlier routes.
  void set_all(int count, Route route);

  const Route& to(int destination) const { return entries_->routes[index_of(destination)]; }
  bool allows(int destination, int port) const {
    return entries_->members[index_of(destination)].has(port);
  }
  /// One more than the highest address that can have a route.
  int destinations() const {
    return entries_->common_count != 0 ? entries_->common_count
                                       : entries_->indices.segments() * kSegmentSize;
  }
  /// Whether the addresses of a segment have an entry each.
  bool has_page(int segment) const {
    const int count = entries_->common_count;
    return entries_->indices.has_page(segment) ||
           (count % kSegmentSize != 0 && segment == segment_of(count));
  }

  void prefetch() const {
    entries_->indices.prefetch();
    prefetch_items(entries_->routes, entries_->members);
    for (const Route& route : entries_->routes) __builtin_prefetch(route.ports.data());
  }

 private:
  struct Entries {
    int common_count = 0;  // of destinations that have the common route; then there is no other
    std::uint16_t common = 0;
    SegmentTable indices;
    std::vector<Route> routes{1};
    std::vector<PortSet> members{1};  // of each route

    std::uint16_t intern(Route route);
    /// Gives each destination of the common route an entry of its own.
    void spell_out();
  };

  static const std::shared_ptr<Entries>& no_entries();
  std::size_t index_of(int destination) const {
    return destination < entries_->common_count ? entries_->common
                                                : entries_->indices.at(destination);
  }
  /// They are no longer shared.
  Entries& to_change();

  std::shared_ptr<Entries> entries_ = no_entries();
};

}  // namespace weft
