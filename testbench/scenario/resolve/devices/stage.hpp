#pragma once

#include "resolve/devices/classes.hpp"
#include "resolve/network/stage.hpp"

namespace weft {

/// The second stage: packets, hosts, lanes, and the clock and datapath of each class of devices.
Devices resolve_devices(Section& root, Network network, Purpose purpose);

// Its steps, in order.

void read_packet(Section& root, Devices& plan);
/// `host`, and the traffic that needs it.
void read_hosts(Section& root, Devices& plan, Purpose purpose);
/// Whether packets follow source routes, and change lanes.
void read_strategy(Section& root, Devices& plan, bool expects_faults);
/// How many data lanes there are, and CFS.
void read_lanes(Section& root, Devices& plan);
/// `nic`, but for what depends on the round trip.
void read_nic(Section& root, Devices& plan);
/// The datapaths of `switch` and `router`.
void read_switches(Section& root, Devices& plan);
void raise_short_delays(Section& root, Devices& plan);
/// The routers' SerDes budgets, and which links retry.
void read_link_layer(Section& root, Devices& plan);
/// The switches' adders, and which networks can multicast and reduce.
void read_in_switch(Section& root, Devices& plan);

// For the steps, and for later stages.

/// A crossbar or a shared memory, with its clock and width. `needs_crossbar` settles a doubt.
void read_architecture(const SwitchSection& switches, const Topology& topology,
                       bool needs_crossbar);
/// Scheduling and the lanes' weights. `lanes` is the section's list of that name.
LaneShares read_shares(Section& section, const std::vector<Section*>& lanes, const Devices& plan);
/// The longest period at which `beat_bytes` a cycle keep up with packets of any size.
Time period_for_any_size(Rate rate, int beat_bytes);
/// A port's default width, as a count of units. If the section gives a `clock`, it is the least
/// that carries `rate`; otherwise it is doubled until a default clock does so with room to spare.
int usual_width(Section& section, const QuantityKey& clock, Rate rate, int unit_bytes,
                Range<int> units);
/// By default 1 GHz, or up to 1.6 GHz if a period within `longest_period` takes that.
Clock read_clock(Section& section, const QuantityKey& key, Time longest_period);
void require_line_rate(Section& section, Clock clock, Rate rate, int beat_bytes,
                       const std::string& other_remedy);

}  // namespace weft
