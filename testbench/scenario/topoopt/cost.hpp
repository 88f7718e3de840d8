#pragma once

#include "collective/link_loads.hpp"
#include "traffic/traffic.hpp"
#include "training/step.hpp"

namespace weft {

/// Seconds by activity, for a job's busiest rank, if nothing overlaps.
using Communication = std::vector<double>;

/// All groups with one task run it at once. `auto` is taken for multi-ring or direct.
Communication communication_on(const FabricSketch& fabric, const Job& job);
/// With so many bytes a second for each host, to anywhere, and no latency. No fabric does better.
Communication ideal_communication(double bytes_per_second, const Job& job);

/// The pipeline's time, with its bubble and what does not overlap; for all steps, at full scale.
double training_seconds(const Training& training, const Communication& communication);
/// For any other traffic: its communication, one thing after another.
double traffic_seconds(const FabricSketch& fabric, const Traffic& traffic);

}  // namespace weft
