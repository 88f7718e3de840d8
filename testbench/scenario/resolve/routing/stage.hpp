#pragma once

#include "plan/routing.hpp"
#include "resolve/devices/stage.hpp"

namespace weft {

/// The third stage: the jobs' algorithms, the paths, and what follows each fault.
Routing resolve_routing(Section& root, Devices devices);

// Its steps, in order.

/// Refuses traffic between hosts that no route joins.
void check_reachable(Section& root, const Routing& plan);
/// The settings of a switch's balancer, once that is known.
void read_sampling(Section& section, SwitchSpec& spec);
void read_flowlets(Section& section, SwitchSpec& spec);

/// Balancing, paths, and what follows each fault.
void read_routing(Section& root, Routing& plan);
/// Numbers the group addresses, and gives them routes, replicators and adders.
void install_groups(Section& root, Routing& plan);

}  // namespace weft
