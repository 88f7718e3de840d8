#include <fmt/format.h>

#include "resolve/sizing/stage.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/recovery/recovery.hpp"

namespace weft {
namespace {

/// The key in which they differ, where both ends of a connection must agree; or null.
const char* disagreement(const NicSpec& one, const NicSpec& other) {
  const auto is_resequenced = [](const NicSpec& nic) {
    return Sprayers::get(nic.spray).is_resequenced;
  };
  if (one.recovery != other.recovery) return "recovery";
  if (one.congestion != other.congestion) return "congestion";
  if (one.acknowledged() != other.acknowledged()) return "window";
  if (is_resequenced(one) != is_resequenced(other)) return "spray";
  if (Recoveries::get(one.recovery).has_reach && one.reach != other.reach)
    return one.recovery == "dcp" ? "part" : "bitmap";
  return nullptr;
}

}  // namespace

void check_peers(Section& root, const SizedFabric& plan) {
  if (plan.nic_classes.size() == 1) return;
  plan.traffic.for_each_demand([&](const Demand& demand) {
    const std::vector<int>& classes = plan.classes[plan.network_between(demand.from, demand.to)];
    const int one = classes[demand.from];
    const int other = classes[demand.to];
    if (one == other) return;
    const char* key = disagreement(plan.nic_classes[one].spec, plan.nic_classes[other].spec);
    if (key == nullptr) return;
    section_of(root, plan.nic_classes[std::max(one, other)])
        .refuse(key, fmt::format("differs between {} and {}, and one sends to the other; both ends "
                                 "of a connection need the same",
                                 plan.topology.device(demand.from).name,
                                 plan.topology.device(demand.to).name));
  });
}

}  // namespace weft
