#pragma once

#include "jobs/workload.hpp"

namespace weft {

/// For the schedules that multicast or reduce in the switches: finds their trees, cuts their slices
/// to fit the switches' memory, and adds their addresses and queue pairs. Throws `InputError`.
void add_group_addresses(const FabricSketch& fabric, Workload& workload);

}  // namespace weft
