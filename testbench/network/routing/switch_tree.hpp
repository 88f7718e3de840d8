#pragma once

#include <map>
#include <optional>
#include <vector>

#include "topology/topology.hpp"

namespace weft {

/// Switches that join some hosts with no loop, for multicast and reduction.
struct SwitchTree {
  static constexpr int kNoPort = -1;

  struct Node {
    int up = kNoPort;       ///< the port that leads towards the root
    std::vector<int> down;  ///< in rising order

    std::vector<int> ports() const;
  };

  int network = kMainNetwork;
  int root = 0;
  std::vector<int> hosts;
  std::map<int, Node> nodes;  ///< by device, with the hosts

  /// By switch: the port that leads towards one of the hosts.
  std::map<int, int> ports_towards(const Topology& topology, int host) const;
};

/// The ports by which the first of some hosts can reach the others. A tree starts from each.
int planes_of(const Topology& topology, const std::vector<RouteTable>& tables,
              const std::vector<int>& hosts);

/// Its root is halfway along the longest path from the first host. Trees of different `choice`
/// take different links where they can. None if no switch is joined to all the hosts.
std::optional<SwitchTree> find_switch_tree(const Topology& topology,
                                           const std::vector<RouteTable>& tables,
                                           const std::vector<int>& hosts, int plane, int choice);

}  // namespace weft
