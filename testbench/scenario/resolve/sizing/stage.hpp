#pragma once

#include "plan/sized_fabric.hpp"
#include "resolve/routing/stage.hpp"

namespace weft {

/// The fourth stage: all that follows from the round trip, such as windows, buffers and time-outs.
SizedFabric resolve_sizes(Section& root, Routing routing);

/// Of a largest packet and its acknowledgement, on an idle network's longest used path.
struct RoundTrip {
  int network = kMainNetwork;
  Time time{};
  std::int64_t bytes = 0;  ///< what a sender can send in that time: the bandwidth-delay product
  int hops = 0;
  /// `bytes`, or more where that is too few packets to cover their waits for each other at each
  /// hop.
  std::int64_t loaded_bytes = 0;
  int sharers = 1;  ///< of the busiest link; counted only if a queue can overflow
};

// Its steps, in order. Those with a round trip are taken for each network.

RoundTrip longest_round_trip(const SizedFabric& plan, int network);
/// The flows at full rate that the busiest link would carry, up to 32.
int sharers_of_busiest_link(const SizedFabric& plan, int network);
/// The hosts whose traffic crosses the busiest link between switches, up to 256. One that sends
/// elsewhere too counts in part.
int senders_behind_an_input(const SizedFabric& plan, int network);
void read_window(const NicSection& nics, const SizedFabric& plan, const RoundTrip& trip);
/// How `switch` and `router` share their buffers and links.
void read_buffers(Section& root, SizedFabric& plan, const RoundTrip& trip);
/// The settings of the recovery and of the congestion control.
void read_transport(Section& root, const NicSection& nics, SizedFabric& plan,
                    const RoundTrip& trip);
/// Refuses two NICs that have traffic for each other, and whose transports cannot work together.
void check_peers(Section& root, const SizedFabric& plan);
/// Enough connections and slots that the NIC never holds back its links.
void size_nics(Section& root, SizedFabric& plan);
void size_hosts(Section& root, SizedFabric& plan);

// For the steps.

/// `buffer`, and its parts for each lane and for control packets.
void read_capacity(const SwitchSection& switches, const SizedFabric& plan, const RoundTrip& trip);
Pfc read_pfc(const SwitchSection& switches, const SizedFabric& plan);
/// What can still come to an input of that class after its pause.
std::int64_t headroom_needed(const SizedFabric& plan, const SwitchClass& switches);
/// The most that a packet's chance can be of vanishing on its way, with no queue to blame.
double chance_of_loss(const SizedFabric& plan, const RoundTrip& trip);
/// The same, summed over all the packets of a run.
double expected_losses(const SizedFabric& plan, const RoundTrip& trip);
Time usual_timeout(const SizedFabric& plan, const NicSpec& nic, const RoundTrip& trip, Time most);
/// A sender's time to obey a pause.
Time read_pause_response(const SwitchSection& switches, const SizedFabric& plan);
/// Where a congestion control has thresholds of its own: those for the switches' fastest port.
std::optional<Marking> marking_of_control(const SwitchSection& switches, const SizedFabric& plan,
                                          const RoundTrip& trip);
/// What one busy port keeps in a shared memory only because of the switch's latency.
std::int64_t bytes_in_transit(const SwitchSection& switches, const SizedFabric& plan);
std::int64_t usual_lossy_queue(const SwitchSpec& spec, const RoundTrip& trip);
/// The most that one of its links carries in a round trip and `delay` more.
std::int64_t link_round_trip_bytes(const Topology& topology, const DeviceClass& devices,
                                   Time delay);

}  // namespace weft
