#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace weft {

/// Which process runs each device. No result depends on it.
struct Partition {
  std::vector<int> processes;  ///< by device
  Time lookahead;              ///< no link between two processes has less delay
};

/// Balances each tier of the fabric by itself, since traffic reaches the tiers at different times,
/// and cuts only links that are as long as that balance allows.
Partition partition(const Plan& plan, int processes);

}  // namespace weft
