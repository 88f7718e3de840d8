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
  std::string first_given;
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    if (!switches.present || !switches.section.has(keys::switch_::kVirtualLanes)) continue;
    const int given = switches.section.read(keys::switch_::kVirtualLanes);
    if (lanes.value_or(given) != given) {
      switches.section.refuse(keys::switch_::kVirtualLanes,
                              "should equal " + first_given + ": lanes run from end to end");
    }
    if (!lanes) first_given = switches.section.path_of(keys::switch_::kVirtualLanes);
    lanes = given;
    const int per_class = plan.nic_spec().lanes_per_class;
    if (given % per_class == 0) continue;
    switches.section.warn(
        keys::switch_::kVirtualLanes,
        fmt::format("is lowered to {}: all-path routing uses lanes in {}",
                    given - given % per_class, per_class == kLanesInPair ? "pairs" : "fours"));
  }
  return lanes ? *lanes / plan.nic_spec().lanes().per_class : 1;
}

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

  Section& nic = section_for_all(root, plan, Role::host, keys::nic::kCfs);
  const bool asked = nic.read(keys::nic::kCfs);
  const bool can_hide =
      std::ranges::any_of(flows, &Flow::hideable) || plan.traffic.workload.has_hideable();
  plan.cfs = asked && can_hide;
  Section& weight = section_for_all(root, plan, Role::host, keys::nic::kCfsWeight);
  plan.cfs_weight = weight.read(keys::nic::kCfsWeight);
  if (!can_hide && asked) nic.ignore(keys::nic::kCfs, "no flow is hideable");
  if (!can_hide && !asked) nic.forget(keys::nic::kCfs);
  if (!plan.cfs) weight.ignore(keys::nic::kCfsWeight, "CFS is not in use");
  const int lanes = plan.class_lanes * (plan.cfs ? 2 : 1) * plan.nic_spec().lanes().per_class;
  for (NicClass& nics : plan.nic_classes) nics.spec.data_lanes = lanes;
  if (lanes > kMaxLanes) {
    nic.refuse(keys::nic::kCfs,
               "doubles the data lanes, and there are 16 lanes at most; use fewer virtual_lanes");
  }
}

LaneShares read_shares(Section& section, const std::vector<Section*>& lanes, const Devices& plan) {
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

  const int per_class = plan.nic_spec().lanes().per_class;
  for (int lane = 0; lane < plan.nic_spec().data_lanes / per_class; ++lane) {
    double weight = 1;
    if (lane < std::ssize(lanes)) {
      weight = lanes[lane]->read(keys::lane::kWeight);
      if (shares.scheduling != Scheduling::weighted)
        lanes[lane]->ignore(keys::lane::kWeight, "scheduling is not weighted");
    }
    if (plan.cfs && lane < plan.class_lanes) weight *= plan.cfs_weight;
    shares.weights.insert(shares.weights.end(), per_class, weight);
  }
  if (plan.nic_spec().data_lanes > per_class) return shares;
  section.ignore(keys::switch_::kScheduling, "there is one data lane");
  if (!lanes.empty()) lanes.front()->ignore(keys::lane::kWeight, "there is one data lane");
  return {};
}

}  // namespace weft
