#pragma once

#include <vector>

#include "topology/topology.hpp"
#include "topoopt/matching.hpp"

namespace weft {

/// Hosts joined to each other, each through a UB-IO router that forwards for the others.
struct DirectConnect {
  /// Its routes take time by the square of this.
  static constexpr int kMostHosts = 4096;

  int hosts = 0;
  std::vector<Topology::Rings> rings;
  std::vector<HostPair> pairs;  ///< a further link for each

  /// Those of the rings, and then the pairs.
  std::vector<HostPair> links() const;
  bool is_connected() const;
  /// Makes the topology, whose hosts must all be connected.
  Topology build(const Topology::Cable& cable, const Topology::Cable& local,
                 const Location& where) const;
};

/// Of each host, for one stride: both ways round, unless they are the same.
inline int ports_for_stride(int size) { return size == 2 ? 1 : 2; }

/// By distance round the rings: the first of the fewest strides, either way, that add up to it.
std::vector<int> coin_change(const Topology::Rings& rings);

std::vector<RouteTable> direct_connect_routes(const Topology& topology);

}  // namespace weft
