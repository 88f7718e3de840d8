#pragma once

#include <map>
#include <vector>

namespace weft {

/// What a switch does with the addresses that stand for groups of hosts.
struct GroupTable {
  /// Packets from several inputs that leave as one.
  struct Reduction {
    int contributions;
    int result;  ///< the address that it goes on to
  };

  /// The ports that get a copy. The address's route leads to a replicator, whose output comes after
  /// the switch's ports.
  std::map<int, std::vector<int>> copies;
  std::map<int, Reduction> reductions;
  int replicators = 0;
  int nowhere = 0;  ///< an address with no route, for what has been added up
};

}  // namespace weft
