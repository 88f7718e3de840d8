#include "resolve/sizing/stage.hpp"

namespace weft {

SizedFabric resolve_sizes(Section& root, Routing routing) {
  SizedFabric plan{std::move(routing)};
  RoundTrip trip = longest_round_trip(plan);
  if (plan.switch_spec.is_lossy() || plan.router_spec.is_lossy())
    trip.sharers = sharers_of_busiest_link(plan);
  plan.round_trip = plan.nic_spec.round_trip = trip.time;
  read_window(root, plan, trip);
  read_buffers(root, plan, trip);
  read_transport(root, plan, trip);
  size_nic(root, plan);
  size_hosts(root, plan);
  return plan;
}

}  // namespace weft
