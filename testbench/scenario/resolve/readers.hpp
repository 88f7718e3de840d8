#pragma once

// The steps of `read_scenario`, in order. Each may rely on what the earlier ones have filled in.

#include <array>

#include "input/section.hpp"
#include "plan/scenario.hpp"

namespace weft {

/// Of a largest packet and its acknowledgement, on the idle fabric's longest used path.
struct RoundTrip {
  Time time{};
  std::int64_t bytes = 0;  ///< what a sender can send in that time: the bandwidth-delay product
  int hops = 0;
  /// `bytes`, or more where that is too few packets to cover their waits for each other at each
  /// hop.
  std::int64_t loaded_bytes = 0;
  int sharers = 1;  ///< of the busiest link; counted only if a queue can overflow
};

/// The document over its presets, of which a later one overrides an earlier; nothing if it has
/// none.
std::optional<Node> apply_presets(const Node& document);
std::vector<std::string> read_presets(Section& root);
bool asks_for_topoopt(const Node& document);
/// Puts what TopoOpt finds in place of a topology of `kind: topoopt`, and of the plan's open
/// degrees.
SearchRecord apply_topoopt(Node& document, const FormObserver& observer);
Seed read_seed(Section& root);
/// `link`, `topology` and `faults`; and the routes.
void read_network(Section& root, Scenario& scenario);
void read_packet(Section& root, Scenario& scenario);
/// `host`, and the traffic that needs it.
void read_hosts(Section& root, Scenario& scenario, Purpose purpose);
/// Whether packets follow source routes, and change lanes.
void read_strategy(Section& root, Scenario& scenario, bool expects_faults);
/// How many data lanes there are, and CFS.
void read_lanes(Section& root, Scenario& scenario);
/// `nic`, but for what depends on the round trip.
void read_nic(Section& root, Scenario& scenario);
/// The datapaths of `switch` and `router`.
void read_switches(Section& root, Scenario& scenario);
void raise_short_delays(Section& root, Scenario& scenario);
/// The routers' SerDes budgets, and which links retry.
void read_link_layer(Section& root, Scenario& scenario);
/// Refuses traffic between hosts that no route joins.
void check_reachable(Section& root, const Scenario& scenario);
/// Balancing, paths, and what follows each fault.
void read_routing(Section& root, Scenario& scenario);
RoundTrip longest_round_trip(const Scenario& scenario);
/// The flows at full rate that the busiest link would carry, up to 32.
int sharers_of_busiest_link(const Scenario& scenario);
void read_window(Section& root, Scenario& scenario, const RoundTrip& trip);
/// How `switch` and `router` share their buffers and links.
void read_buffers(Section& root, Scenario& scenario, const RoundTrip& trip);
/// The settings of the recovery and of the congestion control.
void read_transport(Section& root, Scenario& scenario, const RoundTrip& trip);
/// Enough connections and slots that the NIC never holds back its links.
void size_nic(Section& root, Scenario& scenario);
void size_hosts(Section& root, Scenario& scenario);
void read_watch(Section& root, Scenario& scenario);
void read_designs(Section& root, Scenario& scenario);
void read_fidelities(Section& root, Scenario& scenario, Purpose purpose);
/// Refuses a device whose settings its RTL cannot follow.
void require_rtl(Section& root, const Scenario& scenario, int device);

// For the steps.

/// The switches or the routers. A kind that is not there still has its keys checked.
struct SwitchRole {
  Role role;
  bool present;
  Section& section;
  SwitchSpec& spec;
};
std::array<SwitchRole, 2> switch_roles_of(Section& root, Scenario& scenario);

void read_faults(Section& root, Scenario& scenario);
/// Scheduling and the lanes' weights. `lanes` is the section's list of that name.
LaneShares read_shares(Section& section, const std::vector<Section*>& lanes, Section& nic,
                       const Scenario& scenario);
/// `buffer`, and its parts for each lane and for control packets.
void read_capacity(const SwitchRole& switches, const Scenario& scenario, const RoundTrip& trip);
Pfc read_pfc(const SwitchRole& switches, const Scenario& scenario);
/// What can still come to an input of that kind after its pause.
std::int64_t headroom_needed(const Scenario& scenario, Role role, const SwitchSpec& spec);
/// The most that a packet's chance can be of vanishing on its way, with no queue to blame.
double chance_of_loss(const Scenario& scenario, const RoundTrip& trip);
/// The same, summed over all the packets of a run.
double expected_losses(const Scenario& scenario, const RoundTrip& trip);
Time usual_timeout(const Scenario& scenario, const RoundTrip& trip, Time most);
/// A sender's time to obey a pause.
Time read_pause_response(const SwitchRole& switches, const Scenario& scenario);
/// Where a congestion control has thresholds of its own: those for the switches' fastest port.
std::optional<Marking> marking_of_control(const SwitchRole& switches, const Scenario& scenario,
                                          const RoundTrip& trip);
std::int64_t usual_lossy_queue(const SwitchSpec& spec, const RoundTrip& trip);
/// The most that one of its links carries in a round trip and `delay` more.
std::int64_t link_round_trip_bytes(const Topology& topology, Role role, Time delay);
/// The fastest link, now or after a fault, at any device of one kind.
Rate fastest_link(const Topology& topology, Role role);
/// The longest period at which `beat_bytes` a cycle keep up with packets of any size.
Time period_for_any_size(Rate rate, int beat_bytes);
/// By default 1 GHz, or as much faster as it takes for a period within `longest_period`.
Clock read_clock(Section& section, Time longest_period);
void require_line_rate(Section& section, Clock clock, Rate rate, int beat_bytes,
                       const std::string& other_remedy);

}  // namespace weft
