#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "resolve/devices/stage.hpp"
#include "routing/path_search.hpp"

namespace weft {
namespace {

/// A shared memory has none, whatever `queueing` says.
bool has_fifos(Section& router) {
  const bool shares_memory = router.has(keys::without_credit::kSharedBuffer) &&
                             router.peek(keys::without_credit::kSharedBuffer) != "none";
  return !shares_memory && router.peek(keys::switch_::kQueueing) == "fifo";
}

/// The routers that have FIFOs or, if none has, the first.
Section& most_limited_routers(Section& root, Devices& plan) {
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    if (switches.role == Role::router && has_fifos(switches.section)) return switches.section;
  }
  return section_for_all(root, plan, Role::router, keys::switch_::kVirtualLanes);
}

/// The fewest that the routers' sections give; nothing if none says.
std::optional<int> given_lanes(Section& root, Devices& plan) {
  std::optional<int> lanes;
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    if (switches.role != Role::router || !switches.section.has(keys::switch_::kVirtualLanes))
      continue;
    const int given = switches.section.read(keys::switch_::kVirtualLanes);
    lanes = std::min(lanes.value_or(given), given);
  }
  return lanes;
}

/// Whether each class of traffic has a second pair of lanes, for the way to a waypoint.
bool has_lanes_for_detours(Section& root, Devices& plan, Strategy strategy, bool has_faults) {
  const bool has_enough = given_lanes(root, plan).value_or(kLanesForDetours) >= kLanesForDetours;
  if (!goes_by_waypoints(strategy))
    return has_enough && has_faults && plan.topology.detours_at_faults;
  if (!has_enough) {
    most_limited_routers(root, plan)
        .refuse(keys::switch_::kVirtualLanes,
                "should be 4 or more: the ways to a waypoint and from it each need a pair, or can "
                "deadlock");
  }
  return true;
}

void warn_of_unused_paths(Section& router, Strategy strategy, const Topology& topology,
                          bool sprays) {
  if (!goes_by_waypoints(strategy) && topology.detours_at_faults) {
    router.warn(keys::router::kRouting, "finds only the shortest paths in this topology; try ugal");
  } else if (!sprays && strategy != Strategy::ugal) {
    router.warn(
        keys::router::kRouting,
        "gives many paths, but with nic.spray none each flow keeps to one, which may be a detour");
  }
}

}  // namespace

void read_strategy(Section& root, Devices& plan, bool expects_faults) {
  Section& router = section_for_all(root, plan, Role::router, keys::router::kRouting);
  Topology& topology = plan.topology;
  const auto strategy = static_cast<Strategy>(router.read_index(keys::router::kRouting));
  const bool is_shortest = strategy == Strategy::shortest;
  if (!topology.has(Role::router)) return;
  if (topology.has(Role::switch_)) {
    if (!is_shortest)
      router.refuse(keys::router::kRouting,
                    "should be shortest: a switch cannot follow a source route");
    return;
  }
  Section& limited = most_limited_routers(root, plan);
  const bool is_fifo = has_fifos(limited);
  const bool has_one_lane =
      limited.has(keys::switch_::kVirtualLanes) && limited.read(keys::switch_::kVirtualLanes) == 1;
  if (is_fifo && !is_shortest && !has_one_lane) {
    limited.refuse(keys::switch_::kQueueing,
                   "cannot be fifo where packets change lanes: one lane would hold up the other");
  }
  const bool can_pair = !is_fifo && !has_one_lane;
  bool sprays = false;
  for (const NicSection& nics : nic_sections(root, plan)) {
    if (!is_shortest) nics.spec.spray = "oblivious";
    sprays |= nics.section.peek(keys::nic::kSpray).value_or(nics.spec.spray) != "none";
  }
  if (!is_shortest) warn_of_unused_paths(router, strategy, topology, sprays);
  const bool leaves_tables = !is_shortest || (sprays && can_pair && topology.paths);
  if (!leaves_tables && !topology.tables_fall && !plan.has_outages() && !expects_faults) return;

  const bool has_detours =
      has_lanes_for_detours(root, plan, strategy, plan.has_outages() || expects_faults) && can_pair;
  plan.path_policy = {strategy, !leaves_tables, router.where(keys::router::kRouting), has_detours};
  const int for_one_leg = can_pair ? kLanesInPair : 1;
  const int lanes = has_detours ? kLanesForDetours : for_one_leg;
  for (NicClass& nics : plan.nic_classes) nics.spec.lanes_per_class = lanes;
  if (!topology.routing) assign_levels_by_depth(topology);
  if (!can_pair) {
    limited.warn(has_one_lane ? "virtual_lanes" : "queueing",
                 "leaves one lane, on which routes that need two can deadlock; weft inspect shows "
                 "whether these can");
  }
}

}  // namespace weft
