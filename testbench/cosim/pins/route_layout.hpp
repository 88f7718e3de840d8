#pragma once

#include <vector>

#include "weft/spec/path_table.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

/// Where a switch's driver puts each destination in the RTL's tables. A segment has one entry or,
/// if its addresses differ in their routes or paths, one for each.
class RouteLayout {
 public:
  RouteLayout() = default;
  RouteLayout(const RouteTable& routes, const PathTable& paths) {
    for (int segment = 0; segment * kSegmentSize < routes.destinations(); ++segment) {
      const bool is_paged = routes.has_page(segment) || paths.has_page(segment);
      bases_.push_back(entries() + (is_paged ? kSegmentSize : 1));
    }
  }

  int segments() const { return static_cast<int>(bases_.size()) - 1; }
  int entries() const { return bases_.back(); }
  int base_of(int segment) const { return bases_[segment]; }
  int size_of(int segment) const { return bases_[segment + 1] - bases_[segment]; }
  int entry_of(int address) const {
    return base_of(segment_of(address)) + address % size_of(segment_of(address));
  }

 private:
  std::vector<int> bases_{0};
};

}  // namespace weft
