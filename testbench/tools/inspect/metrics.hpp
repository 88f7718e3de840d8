#pragma once

#include <cstdint>

#include "plan/plan.hpp"

namespace weft {

/// Links between switches and routers that the tables' routes cross, between different hosts.
struct Hops {
  std::int64_t pairs = 0;  ///< that a route joins
  std::int64_t total = 0;
  int most = 0;
};

Hops count_hops(const Plan& plan);

/// In bits a second, one way: the least cut between two halves of the hosts. Trying every halving
/// is NP-hard, so it tries those that alternate in runs of equal length, and is an upper bound.
double bisection_bandwidth(const Topology& topology);

}  // namespace weft
