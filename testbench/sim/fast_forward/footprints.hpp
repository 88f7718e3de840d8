#pragma once

#include <vector>

#include "fast_forward/fair_shares.hpp"
#include "fast_forward/streams.hpp"

namespace weft {

/// By stream, with the rates and the routes that the fabric has from some time on.
std::vector<Footprint> footprints_at(const Plan& plan, const std::vector<StreamPlan>& streams,
                                     Time time);

/// When a link goes down, comes up or changes its rate, in rising order.
std::vector<Time> times_of_faults(const Plan& plan);

}  // namespace weft
