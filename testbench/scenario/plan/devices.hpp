#pragma once

#include <cstdint>
#include <optional>

#include "plan/network.hpp"
#include "real_hosts/host_plan.hpp"
#include "routing/path_planner.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// What a plan is made for.
enum class Purpose : std::uint8_t {
  run,
  inspection,    ///< traffic is optional
  fault_survey,  ///< and any link may fail
  verification,  ///< of one device, on a bench: traffic is optional, and fidelity has no part
};

/// The second stage of a `Plan`: each kind of device. The specs' buffers, windows and thresholds
/// are settled only in a `SizedFabric`.
struct Devices : Network {
  SwitchSpec switch_spec;  ///< these three lack only each device's ports and address
  SwitchSpec router_spec;
  NicSpec nic_spec;
  HostPlan hosts;
  std::optional<PathPolicy> path_policy;  ///< under all-path routing
  int class_lanes = 1;  ///< data lanes, or pairs of them, for each class of traffic
  bool cfs = false;  ///< flows that computation can hide have lanes of their own, after the others

  /// The spec of a switch or a router.
  const SwitchSpec& switch_spec_at(int device) const {
    return topology.device(device).role == Role::router ? router_spec : switch_spec;
  }
  /// Whether the packets of a flow keep to one path, while no link is down.
  bool keeps_order() const;
  bool has_link_retry() const;
  /// The chance that a link loses a packet for good, on the worst.
  double worst_link_loss() const;
  FabricSketch sketch() const;
  /// The lane that a packet starts on.
  std::uint8_t lane_of(int class_lane, bool hideable) const {
    return static_cast<std::uint8_t>((class_lane + (cfs && hideable ? class_lanes : 0)) *
                                     nic_spec.lanes().per_class());
  }

  /// The planner of source routes, which only all-path routing has.
  PathPlanner planner() const { return {topology, routes, path_policy.value_or(PathPolicy{})}; }
};

}  // namespace weft
