#pragma once

#include <compare>
#include <utility>
#include <vector>

namespace weft {

/// One lane of one input's buffer.
struct BufferId {
  int device;
  int port;
  int lane;

  auto operator<=>(const BufferId&) const = default;
};

/// Of a directed graph on vertices numbered from 0: the shortest cycle through the first vertex
/// that is found to be on one. Empty if there is none.
std::vector<int> find_cycle(int vertices, const std::vector<std::pair<int, int>>& edges);

}  // namespace weft
