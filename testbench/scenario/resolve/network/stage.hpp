#pragma once

#include "input/section.hpp"
#include "plan/network.hpp"

namespace weft {

/// The first stage: the seed, the topology with its faults, and the traffic.
Network resolve_network(Section& root);

// For it, and for later stages.

Seed read_seed(Section& root);
/// Cuts each flow that has to change rail, and cannot at a spine, into pieces for a relay.
void relay_flows(Network& plan);
void refine_links(Section& link, Topology& topology);
void read_faults(Section& root, Network& plan);

}  // namespace weft
