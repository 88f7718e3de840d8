#pragma once

#include <optional>
#include <vector>

#include "topology/topology.hpp"

namespace weft {

/// By device: every port that is on a path of fewest links. Hosts relay nothing.
std::vector<RouteTable> shortest_paths(const Topology& topology);

struct Step {
  int device;
  int port;
};

/// One of the paths that the tables allow from host to host, if there is any.
std::optional<std::vector<Step>> trace_path(const Topology& topology,
                                            const std::vector<RouteTable>& tables, int from,
                                            int to);

}  // namespace weft
