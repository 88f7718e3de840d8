#pragma once

#include <cstdint>
#include <optional>
#include <ranges>

#include "plan/device_class.hpp"
#include "plan/network.hpp"
#include "real_hosts/host_plan.hpp"
#include "routing/path_planner.hpp"
#include "weft/policy/balancer.hpp"

namespace weft {

/// What a plan is made for.
enum class Purpose : std::uint8_t {
  run,
  inspection,    ///< traffic is optional
  fault_survey,  ///< and any link may fail
  verification,  ///< of one device, on a bench: traffic is optional, and fidelity has no part
};

/// The second stage of a `Plan`: each class of devices. The specs' buffers, windows and thresholds
/// are settled only in a `SizedFabric`.
struct Devices : Network {
  std::vector<SwitchClass> switch_classes;  ///< the switches', and then the routers'
  std::vector<NicClass> nic_classes;        ///< each network's broadest comes before its others
  /// By network and device: its place in one of those.
  std::vector<std::vector<int>> classes;
  HostPlan hosts;
  std::optional<PathPolicy> path_policy;  ///< under all-path routing
  /// By network: why its switches cannot multicast and reduce; empty if they can.
  std::vector<std::string> lacks_in_switch;
  int class_lanes = 1;  ///< data lanes, or pairs of them, for each class of traffic
  double cfs_weight = 1;
  bool cfs = false;  ///< flows that computation can hide have lanes of their own, after the others

  /// The spec of a switch or a router.
  const SwitchSpec& switch_spec_at(int device) const {
    return switch_classes[classes[topology.network_at(device, 0)][device]].spec;
  }
  const NicSpec& nic_spec_at(int host, int network) const {
    return nic_classes[classes[network][host]].spec;
  }
  /// Of the NIC by which one host sends to another.
  const NicSpec& nic_spec_between(int from, int to) const {
    return nic_spec_at(from, network_between(from, to));
  }
  /// The first of a network, for what all its NICs have in common, such as the sizes of packets.
  const NicSpec& nic_spec_on(int network) const;
  /// The first of each kind. All NICs have the same data lanes, and the same `dma`.
  const NicSpec& nic_spec() const { return nic_classes.front().spec; }
  const SwitchClass& first_class(Role role) const;
  const SwitchSpec& switch_spec() const { return first_class(Role::switch_).spec; }
  const SwitchSpec& router_spec() const { return first_class(Role::router).spec; }

  /// Those that have a host.
  std::vector<int> networks() const;
  auto nics_on(int network) const {
    return nic_classes |
           std::views::filter([network](const NicClass& nics) { return nics.network == network; });
  }
  /// The classes of its switches and routers.
  auto switches_on(int network) const {
    return switch_classes | std::views::filter([network](const SwitchClass& switches) {
             return switches.network == network && !switches.devices.empty();
           });
  }
  /// Whether the packets of each flow on it keep to one path, while no link is down.
  bool keeps_order(int network) const { return reordering_on(network) == Reordering::never; }
  Reordering reordering_on(int network) const;
  bool has_link_retry() const;
  /// The chance that one of its links loses a packet for good, on the worst.
  double worst_link_loss(int network) const;
  FabricSketch sketch() const;
  /// The lane that a packet starts on.
  std::uint8_t lane_of(int class_lane, bool hideable) const {
    return static_cast<std::uint8_t>((class_lane + (cfs && hideable ? class_lanes : 0)) *
                                     nic_spec().lanes().per_class);
  }

  /// The planner of source routes, which only all-path routing has.
  PathPlanner planner() const { return {topology, routes, path_policy.value_or(PathPolicy{})}; }
};

}  // namespace weft
