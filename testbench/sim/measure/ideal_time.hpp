#pragma once

#include "plan/scenario.hpp"

namespace weft {

/// What a flow would take alone, on the best of the paths that its spraying and the switches'
/// balancing allow, at the best rates that links have within `span`.
Time ideal_time(const Scenario& scenario, const Flow& flow, Span span);

}  // namespace weft
