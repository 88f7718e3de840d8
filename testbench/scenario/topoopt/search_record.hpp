#pragma once

#include <vector>

#include "training/plan.hpp"

namespace weft {

/// How TopoOpt came to a scenario. Times are by its analytic cost.
struct SearchRecord {
  /// A fabric has been made for a plan, or a better plan found for the last fabric.
  struct Turn {
    int start;
    bool changes_plan;
    ParallelPlan plan;
    double seconds;
  };

  double seconds;
  std::vector<Turn> turns;
};

}  // namespace weft
