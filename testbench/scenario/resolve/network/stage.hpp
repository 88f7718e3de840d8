#pragma once

#include "input/section.hpp"
#include "plan/network.hpp"

namespace weft {

/// The first stage: the seed, the topology with its faults, and the traffic.
Network resolve_network(Section& root);

// For it, and for later stages.

Seed read_seed(Section& root);
void read_faults(Section& root, Network& plan);

}  // namespace weft
