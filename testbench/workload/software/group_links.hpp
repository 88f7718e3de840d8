#pragma once

#include "collective/tuner.hpp"
#include "software/software.hpp"

namespace weft {

/// A group as NCCL sees it. Rates are of payload, in bytes a second.
struct GroupLinks {
  int ranks = 1;
  int nodes = 1;            ///< sets of ranks that write to each other's memory
  int nics = 1;             ///< that each node uses
  double local_rate = 0;    ///< of a rank within its node; 0 if it is alone there
  double nic_rate = 0;      ///< 0 if there is one node
  bool can_reduce = false;  ///< in the switches of each node

  int ranks_per_node() const { return ranks / nodes; }
  /// What one node can send round a ring.
  double bus_rate() const;
};

bool is_peer_to_peer(const Software& software, const Topology& topology, int from, int to);
GroupLinks links_of(const Software& software, const FabricSketch& fabric, const Hosts& hosts);

}  // namespace weft
