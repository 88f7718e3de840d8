#include "weft/spec/route_table.hpp"

#include <algorithm>
#include <utility>

namespace weft {

std::uint64_t Route::mask() const {
  std::uint64_t bits = 0;
  for (const int port : ports) bits |= std::uint64_t{1} << port;
  return bits;
}

void RouteTable::set(std::span<const int> destinations, Route route) {
  std::ranges::sort(route.ports);
  auto found = std::ranges::find(routes_, route);
  if (found == routes_.end()) found = routes_.insert(found, std::move(route));
  if (route_of_.empty()) route_of_.assign(common_count_, kCommon);
  for (const int destination : destinations) {
    if (destination >= static_cast<int>(route_of_.size())) route_of_.resize(destination + 1, kNone);
    route_of_[destination] = static_cast<std::uint16_t>(found - routes_.begin());
  }
}

void RouteTable::set_all(int count, Route route) {
  std::ranges::sort(route.ports);
  routes_ = {Route{}, std::move(route)};
  route_of_.clear();
  common_count_ = count;
}

}  // namespace weft
