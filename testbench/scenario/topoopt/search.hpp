#pragma once

#include <functional>
#include <optional>

#include "topoopt/cost.hpp"
#include "topoopt/finder.hpp"
#include "topoopt/search_record.hpp"
#include "training/training_job.hpp"

namespace weft {

/// What TopoOpt has to work with.
struct Site {
  int hosts;
  int degree;
  Topology::Cable cable;
  Topology::Cable local;
  DeviceSketch devices;
};

/// The best fabric and parallel plan that TopoOpt's search has found.
struct Found {
  DirectConnect fabric;
  double seconds;  ///< by the analytic cost
  std::optional<ParallelPlan> plan;
  std::vector<SearchRecord::Turn> turns;
};

/// The best of the candidate fabrics.
Found find_fabric(const Site& site, const Traffic& traffic);

/// The plans for all hosts that suit the model, the batch and the memory. `is_free` says which
/// degrees may differ from the given plan's.
std::vector<ParallelPlan> possible_plans(const Training& training, int hosts,
                                         const std::function<bool(const char* key)>& is_free);

/// Finds the best fabric for a plan, and the best plan for that fabric, until neither gains. It
/// starts from each of a few plans that would be best on an ideal switch.
Found find_fabric_and_plan(const Site& site, const Training& training,
                           const WorkAlgorithms& algorithms,
                           const std::vector<ParallelPlan>& plans);

}  // namespace weft
