#include <fmt/format.h>

#include <algorithm>

#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "resolve/devices/stage.hpp"

namespace weft {
namespace {

/// Lanes run from end to end, so one number serves the whole fabric.
int read_class_lanes(Section& root, Devices& plan) {
  std::optional<int> lanes;
  for (const SwitchRole& switches : switch_roles_of(root, plan)) {
    if (!switches.present || !switches.section.has(keys::switch_::kVirtualLanes)) continue;
    const int given = switches.section.read(keys::switch_::kVirtualLanes);
    if (lanes.value_or(given) != given) {
      switches.section.refuse(keys::switch_::kVirtualLanes, "should equal switch.virtual_lanes");
    }
    lanes = given;
    if (!plan.nic_spec.paired_lanes || given % 2 == 0) continue;
    switches.section.warn(
        keys::switch_::kVirtualLanes,
        fmt::format("is lowered to {}: all-path routing uses lanes in pairs", given - 1));
  }
  return lanes ? *lanes / plan.nic_spec.lanes().per_class() : 1;
}

double read_cfs_weight(Section& nic) { return nic.read(keys::nic::kCfsWeight); }

}  // namespace

void read_lanes(Section& root, Devices& plan) {
  plan.class_lanes = read_class_lanes(root, plan);
  const std::vector<Flow>& flows = plan.traffic.flows;
  for (const Flow& flow : flows) {
    if (flow.lane < plan.class_lanes) continue;
    throw InputError(flow.where,
                     fmt::format("flow {} names a lane that is not there; virtual_lanes gives {} "
                                 "to choose from, numbered from 0",
                                 flow.name, plan.class_lanes));
  }

  Section& nic = root.section(keys::scenario::kNic);
  const bool asked = nic.read(keys::nic::kCfs);
  const bool can_hide =
      std::ranges::any_of(flows, &Flow::hideable) || plan.traffic.workload.has_hideable();
  plan.cfs = asked && can_hide;
  read_cfs_weight(nic);
  if (!can_hide && asked) nic.ignore(keys::nic::kCfs, "no flow is hideable");
  if (!can_hide && !asked) nic.forget(keys::nic::kCfs);
  if (!plan.cfs) nic.ignore(keys::nic::kCfsWeight, "CFS is not in use");
  plan.nic_spec.data_lanes =
      plan.class_lanes * (plan.cfs ? 2 : 1) * plan.nic_spec.lanes().per_class();
  if (plan.nic_spec.data_lanes > kMaxLanes) {
    nic.refuse(keys::nic::kCfs,
               "doubles the data lanes, and there are 16 lanes at most; use fewer virtual_lanes");
  }
}

LaneShares read_shares(Section& section, const std::vector<Section*>& lanes, Section& nic,
                       const Devices& plan) {
  const bool has_weights =
      std::ranges::any_of(lanes, [](Section* lane) { return lane->has(keys::lane::kWeight); });
  const Scheduling usual = plan.cfs || has_weights ? Scheduling::weighted : Scheduling::round_robin;
  LaneShares shares{static_cast<Scheduling>(
      section.read_index(keys::switch_::kScheduling, static_cast<int>(usual)))};
  if (plan.cfs && shares.scheduling != Scheduling::weighted) {
    section.refuse(
        keys::switch_::kScheduling,
        "should be weighted: CFS puts urgent traffic first, and starves nothing, by weights");
  }

  const int per_class = plan.nic_spec.lanes().per_class();
  for (int lane = 0; lane < plan.nic_spec.data_lanes / per_class; ++lane) {
    double weight = 1;
    if (lane < std::ssize(lanes)) {
      weight = lanes[lane]->read(keys::lane::kWeight);
      if (shares.scheduling != Scheduling::weighted)
        lanes[lane]->ignore(keys::lane::kWeight, "scheduling is not weighted");
    }
    if (plan.cfs && lane < plan.class_lanes) weight *= read_cfs_weight(nic);
    shares.weights.insert(shares.weights.end(), per_class, weight);
  }
  if (plan.nic_spec.data_lanes > per_class) return shares;
  section.ignore(keys::switch_::kScheduling, "there is one data lane");
  if (!lanes.empty()) lanes.front()->ignore(keys::lane::kWeight, "there is one data lane");
  return {};
}

}  // namespace weft
