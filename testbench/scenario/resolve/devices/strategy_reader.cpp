#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "resolve/devices/stage.hpp"
#include "routing/path_search.hpp"

namespace weft {

void read_strategy(Section& root, Devices& plan, bool expects_faults) {
  Section& router = root.section(keys::scenario::kRouter);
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
  const bool is_fifo = router.peek(keys::switch_::kQueueing) == "fifo";
  const bool has_one_lane =
      router.has(keys::switch_::kVirtualLanes) && router.read(keys::switch_::kVirtualLanes) == 1;
  if (is_fifo && !is_shortest && !has_one_lane) {
    router.refuse(keys::switch_::kQueueing,
                  "cannot be fifo where packets change lanes: one lane would hold up the other");
  }
  if (!is_shortest) plan.nic_spec.spray = "oblivious";
  const bool can_pair = !is_fifo && !has_one_lane;
  const bool sprays =
      root.section(keys::scenario::kNic).peek(keys::nic::kSpray).value_or(plan.nic_spec.spray) !=
      "none";
  if (!is_shortest && !sprays) {
    router.warn(
        keys::router::kRouting,
        "gives many paths, but with nic.spray none each flow keeps to one, which may be a detour");
  }
  const bool leaves_tables = !is_shortest || (sprays && can_pair && topology.paths);
  if (!leaves_tables && !topology.tables_fall && !plan.has_outages() && !expects_faults) return;

  plan.path_policy = {strategy, !leaves_tables, router.where(keys::router::kRouting)};
  plan.nic_spec.paired_lanes = can_pair;
  if (!topology.routing) assign_levels_by_depth(topology);
  if (!can_pair) {
    router.warn(has_one_lane ? "virtual_lanes" : "queueing",
                "leaves detours one lane, on which they can deadlock; weft inspect shows whether "
                "these can");
  }
}

}  // namespace weft
