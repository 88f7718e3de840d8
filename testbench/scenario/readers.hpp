#pragma once

// The steps of `read_scenario`, in order. Each may rely on what the earlier ones have filled in.

#include "input/section.hpp"
#include "scenario/scenario.hpp"

namespace weft {

/// `link`, `topology` and `faults`; and the routes.
void read_network(Section& root, Scenario& scenario);
/// Refuses traffic between hosts that no route joins.
void check_reachable(Section& root, const Scenario& scenario);
void read_packet(Section& root, Scenario& scenario);
/// `nic`, but for what depends on the round trip.
void read_nic(Section& root, Scenario& scenario);
/// `switch` and `router`, but for marking.
void read_relays(Section& root, Scenario& scenario);
void raise_short_delays(Scenario& scenario);
/// The window, marking and NIC sizes, whose defaults follow the bandwidth-delay product.
void read_sizes(Section& root, Scenario& scenario);
void read_fidelities(Section& root, Scenario& scenario);

/// The fastest link, now or after a fault, at any device of one kind.
Rate fastest_link(const Topology& topology, Role role);
/// By default 1 GHz, or as much faster as it takes for a period within `longest_period`.
Clock read_clock(Section& section, Time longest_period);

}  // namespace weft
