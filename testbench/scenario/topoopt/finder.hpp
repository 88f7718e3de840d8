#pragma once

#include <map>
#include <vector>

#include "topoopt/direct_connect.hpp"
#include "traffic/traffic.hpp"

namespace weft {

/// A workload's bytes, as TopoOpt sees them.
struct Needs {
  Needs(int hosts, const Traffic& traffic);

  int hosts;
  /// By the size and spacing of its groups: what any ring through a group can carry.
  std::map<std::pair<int, int>, double> rings;
  /// What must go between two hosts, both ways together.
  std::map<HostPair, double> pairs;
};

/// TotientPerms and SelectPermutations: `count` strides coprime with `size`, near a geometric
/// series. They repeat only when there are too few.
std::vector<int> choose_strides(int size, int count);

/// Connected fabrics of at most `degree` links a host: one for each way to divide those between
/// rings and matched pairs.
std::vector<DirectConnect> candidate_fabrics(const Needs& needs, int degree);

}  // namespace weft
