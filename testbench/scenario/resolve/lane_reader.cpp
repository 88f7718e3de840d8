#include <fmt/format.h>

#include <algorithm>

#include "resolve/readers.hpp"

namespace weft {
namespace {

/// Hidden traffic keeps 3% of a busy link, so it never starves.
constexpr double kUsualCfsWeight = 32;

/// Lanes run from end to end, so one number serves the whole fabric.
int read_class_lanes(Section& root, Scenario& scenario) {
  std::optional<int> lanes;
  for (const SwitchRole& switches : switch_roles_of(root, scenario)) {
    if (!switches.present || !switches.section.has("virtual_lanes")) continue;
    const int given = switches.section.count("virtual_lanes", kRequired, {1, kMaxLanes});
    if (lanes.value_or(given) != given) {
      switches.section.refuse("virtual_lanes", "should equal switch.virtual_lanes");
    }
    lanes = given;
    if (!scenario.nic_spec.paired_lanes || given % 2 == 0) continue;
    switches.section.warn(
        "virtual_lanes",
        fmt::format("is lowered to {}: all-path routing uses lanes in pairs", given - 1));
  }
  return lanes ? *lanes / scenario.nic_spec.lanes().per_class() : 1;
}

double read_cfs_weight(Section& nic) { return nic.number("cfs_weight", kUsualCfsWeight, {1, 256}); }

}  // namespace

void read_lanes(Section& root, Scenario& scenario) {
  scenario.class_lanes = read_class_lanes(root, scenario);
  const std::vector<Flow>& flows = scenario.traffic.flows;
  for (const Flow& flow : flows) {
    if (flow.lane < scenario.class_lanes) continue;
    throw InputError(flow.where,
                     fmt::format("flow {} names a lane that is not there; virtual_lanes gives {} "
                                 "to choose from, numbered from 0",
                                 flow.name, scenario.class_lanes));
  }

  Section& nic = root.section("nic");
  const bool asked = nic.flag("cfs", false);
  const bool can_hide =
      std::ranges::any_of(flows, &Flow::hideable) || scenario.traffic.workload.has_hideable();
  scenario.cfs = asked && can_hide;
  read_cfs_weight(nic);
  if (!can_hide && asked) nic.ignore("cfs", "no flow is hideable");
  if (!can_hide && !asked) nic.forget("cfs");
  if (!scenario.cfs) nic.ignore("cfs_weight", "CFS is not in use");
  scenario.nic_spec.data_lanes =
      scenario.class_lanes * (scenario.cfs ? 2 : 1) * scenario.nic_spec.lanes().per_class();
  if (scenario.nic_spec.data_lanes > kMaxLanes) {
    nic.refuse("cfs",
               "doubles the data lanes, and there are 16 lanes at most; use fewer virtual_lanes");
  }
}

LaneShares read_shares(Section& section, const std::vector<Section*>& lanes, Section& nic,
                       const Scenario& scenario) {
  const bool has_weights =
      std::ranges::any_of(lanes, [](Section* lane) { return lane->has("weight"); });
  const Scheduling usual =
      scenario.cfs || has_weights ? Scheduling::weighted : Scheduling::round_robin;
  LaneShares shares{static_cast<Scheduling>(section.option("scheduling", static_cast<int>(usual),
                                                           {"round-robin", "strict", "weighted"}))};
  if (scenario.cfs && shares.scheduling != Scheduling::weighted) {
    section.refuse(
        "scheduling",
        "should be weighted: CFS puts urgent traffic first, and starves nothing, by weights");
  }

  const int per_class = scenario.nic_spec.lanes().per_class();
  for (int lane = 0; lane < scenario.nic_spec.data_lanes / per_class; ++lane) {
    double weight = 1;
    if (lane < std::ssize(lanes)) {
      weight = lanes[lane]->number("weight", 1, {1, 256});
      if (shares.scheduling != Scheduling::weighted)
        lanes[lane]->ignore("weight", "scheduling is not weighted");
    }
    if (scenario.cfs && lane < scenario.class_lanes) weight *= read_cfs_weight(nic);
    shares.weights.insert(shares.weights.end(), per_class, weight);
  }
  if (scenario.nic_spec.data_lanes > per_class) return shares;
  section.ignore("scheduling", "there is one data lane");
  if (!lanes.empty()) lanes.front()->ignore("weight", "there is one data lane");
  return {};
}

}  // namespace weft
