#include "weft/spec/route_table.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

bool are_consecutive(std::span<const int> numbers) {
  return std::ranges::adjacent_find(numbers, [](int one, int next) { return next != one + 1; }) ==
         numbers.end();
}

}  // namespace

std::uint64_t Route::mask() const {
  std::uint64_t bits = 0;
  for (const int port : ports) bits |= std::uint64_t{1} << port;
  return bits;
}

std::uint16_t RouteTable::Entries::intern(Route route) {
  std::ranges::sort(route.ports);
  const auto index = std::ranges::find(routes, route) - routes.begin();
  if (index == std::ssize(routes)) {
    members.emplace_back();
    for (const int port : route.ports) members.back().add(port);
    routes.push_back(std::move(route));
  }
  return static_cast<std::uint16_t>(index);
}

void RouteTable::Entries::spell_out() {
  const int count = std::exchange(common_count, 0);
  for (int destination = 0; destination < count; ++destination) indices.set(destination, common);
}

const std::shared_ptr<RouteTable::Entries>& RouteTable::no_entries() {
  static const auto kEntries = std::make_shared<Entries>();
  return kEntries;
}

RouteTable::Entries& RouteTable::to_change() {
  if (entries_.use_count() > 1) entries_ = std::make_shared<Entries>(*entries_);
  return *entries_;
}

void RouteTable::set(std::span<const int> destinations, Route route) {
  Entries& entries = to_change();
  const std::uint16_t index = entries.intern(std::move(route));
  entries.spell_out();
  while (!destinations.empty()) {
    const int first = destinations.front();
    const bool is_segment = first % kSegmentSize == 0 && destinations.size() >= kSegmentSize &&
                            are_consecutive(destinations.first(kSegmentSize));
    is_segment ? entries.indices.set_segment(segment_of(first), index)
               : entries.indices.set(first, index);
    destinations = destinations.subspan(is_segment ? kSegmentSize : 1);
  }
}

void RouteTable::set_segment(int segment, Route route) {
  Entries& entries = to_change();
  entries.spell_out();
  entries.indices.set_segment(segment, entries.intern(std::move(route)));
}

void RouteTable::go_by_input() {
  for (Route& route : to_change().routes) route.by_input = route.ports.size() > 1;
}

void RouteTable::set_all(int count, Route route) {
  Entries& entries = to_change();
  entries.indices = {};
  entries.common = entries.intern(std::move(route));
  entries.common_count = count;
}

}  // namespace weft
