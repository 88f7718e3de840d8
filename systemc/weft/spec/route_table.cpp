#include "weft/spec/route_table.hpp"

#include <algorithm>
#include <utility>

namespace weft {

std::uint64_t Route::mask() const {
  std::uint64_t bits = 0;
  for (const int port : ports) bits |= std::uint64_t{1} << port;
  return bits;
}

std::uint16_t RouteTable::intern(Route route) {
  std::ranges::sort(route.ports);
  const auto index = std::ranges::find(routes_, route) - routes_.begin();
  if (index == std::ssize(routes_)) {
    members_.emplace_back();
    for (const int port : route.ports) members_.back().add(port);
    routes_.push_back(std::move(route));
  }
  return static_cast<std::uint16_t>(index);
}

void RouteTable::set(std::span<const int> destinations, Route route) {
  const std::uint16_t index = intern(std::move(route));
  if (route_of_.empty()) route_of_.assign(common_count_, common_);
  for (const int destination : destinations) {
    if (destination >= static_cast<int>(route_of_.size())) route_of_.resize(destination + 1, kNone);
    route_of_[destination] = index;
  }
}

void RouteTable::set_all(int count, Route route) {
  route_of_.clear();
  common_ = intern(std::move(route));
  common_count_ = count;
}

}  // namespace weft
