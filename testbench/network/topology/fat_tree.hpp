#pragma once

#include "topology/topology.hpp"

namespace weft {

/// The shape of a fat tree: leaves T, then with three tiers aggregation switches A in pods, then
/// spines S.
struct FatTree {
  /// From each switch of a tier: so many links to each of so many switches.
  struct Uplinks {
    int switches;
    int links = 1;
  };

  int hosts_per_leaf;
  int leaves_per_pod;
  int pods;                             ///< 1 with two tiers
  std::vector<Uplinks> uplinks;         ///< by tier, but for the top
  std::vector<Topology::Cable> cables;  ///< by the tier above them
  Location where;
  /// Whether the spines of one aggregation switch have numbers next to each other. Otherwise they
  /// are a pod's aggregation switches apart, as in htsim.
  bool groups_spines = false;

  Topology build() const;
};

}  // namespace weft
