#pragma once

#include "plan/plan.hpp"

namespace weft {

/// What a flow would take alone, on the best of the paths that its spraying and the switches'
/// balancing allow, at the best rates that links have within `span`.
Time ideal_time(const Plan& plan, const Flow& flow, Span span);

}  // namespace weft
