#pragma once

#include "collective/link_loads.hpp"
#include "jobs/job.hpp"

namespace weft {

/// Those that follow each other, since a micro-batch starts when the one `stages` before it has
/// been there and back.
inline double pipeline_round_trips(double micro_batches, int stages) {
  return 1 + (micro_batches - 1) / stages;
}

/// Scaling leaves latencies and packets whole, so scaling back makes them too long. This adds up
/// what that costs the first rank's collectives, as if none were hidden, and the filling and
/// draining of its pipeline.
double scaling_excess_ns(const FabricSketch& fabric, const Job& job);

}  // namespace weft
