#pragma once

#include <span>
#include <string>
#include <vector>

#include "collective/link_loads.hpp"
#include "collective/schedule.hpp"

namespace weft {

/// A group's hosts, by member.
using Hosts = std::vector<int>;

/// The messages that follow each other in a schedule.
int hops_of(const Schedule& schedule);

/// In seconds, for groups of one shape that all run a schedule at once, and are alone in the
/// fabric: those latencies, and the time of the busiest link.
double estimate(const FabricSketch& fabric, const Schedule& schedule,
                std::span<const Hosts> groups);

/// The algorithm with the least estimate.
std::string choose_algorithm(const FabricSketch& fabric, const Task& task, const Slicing& slicing,
                             std::span<const Hosts> groups);

/// Slices that suit the group's links.
Slicing slicing_for(const FabricSketch& fabric, const Hosts& group, Slicing asked = {});

}  // namespace weft
