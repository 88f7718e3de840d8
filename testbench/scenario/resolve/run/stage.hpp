#pragma once

#include "plan/plan.hpp"
#include "resolve/sizing/stage.hpp"

namespace weft {

/// The last stage: what stands for each device, how long the run lasts, and what it records.
Plan resolve_run(Section& root, SizedFabric fabric, Purpose purpose);

// Its steps, in order.

void read_designs(Section& root, Plan& plan);
void read_fidelities(Section& root, Plan& plan, Purpose purpose);
void read_times(Section& root, Plan& plan);
void read_watch(Section& root, Plan& plan);
void read_fast_forward(Section& root, Plan& plan);

/// Refuses a device whose settings its RTL cannot follow.
void require_rtl(Section& root, const Plan& plan, int device);

}  // namespace weft
