#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace weft {

struct Route {
  std::vector<int> ports;  ///< in rising order; none where there is no route
  bool by_input = false;   ///< input i takes ports[i mod size], whatever the balancing

  /// For devices of up to 64 ports.
  std::uint64_t mask() const;
  bool operator==(const Route&) const = default;
};

/// A route for each destination host. Equal routes are stored once.
class RouteTable {
 public:
  void set(std::span<const int> destinations, Route route);
  void set(int destination, Route route) { set({&destination, 1}, std::move(route)); }
  /// For all of the first `count` destinations, in constant space. It replaces earlier routes.
  void set_all(int count, Route route);

  const Route& to(int destination) const {
    if (destination < static_cast<int>(route_of_.size())) return routes_[route_of_[destination]];
    return routes_[destination < common_count_ ? kCommon : kNone];
  }
  int destinations() const { return std::max(common_count_, static_cast<int>(route_of_.size())); }

 private:
  static constexpr std::uint16_t kNone = 0;
  static constexpr std::uint16_t kCommon = 1;

  int common_count_ = 0;
  std::vector<Route> routes_{1};
  std::vector<std::uint16_t> route_of_;
};

}  // namespace weft
