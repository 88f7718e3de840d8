#include "resolve/routing/stage.hpp"

namespace weft {

Routing resolve_routing(Section& root, Devices devices) {
  Routing plan{std::move(devices)};
  plan.traffic.workload.schedule(plan.sketch());
  check_reachable(root, plan);
  read_routing(root, plan);
  install_groups(root, plan);
  return plan;
}

}  // namespace weft
