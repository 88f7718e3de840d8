#pragma once

#include <optional>
#include <vector>

#include "plan/plan.hpp"
#include "routing/buffer_graph.hpp"

namespace weft {

/// A cycle of dependencies among the routes between all hosts, before and after each of the
/// scenario's faults; empty if there is none.
std::vector<BufferId> dependency_cycle(const Plan& plan);

/// What becomes of the routes when any one link between switches or routers fails.
struct FaultSurvey {
  int faults = 0;
  int with_cycle = 0;
  int with_hosts_cut_off = 0;
  std::optional<int> first_link;  ///< that gives a cycle
  std::vector<BufferId> first_cycle;
};

inline constexpr int kMostSurveyedHosts = 512;

FaultSurvey survey_link_faults(const Plan& plan);

}  // namespace weft
