#include "resolve/sizing/stage.hpp"

#include <algorithm>

namespace weft {
namespace {

void size_network(Section& root, SizedFabric& plan, int network) {
  RoundTrip trip = longest_round_trip(plan, network);
  if (std::ranges::any_of(plan.switches_on(network), &SwitchSpec::is_lossy, &SwitchClass::spec))
    trip.sharers = sharers_of_busiest_link(plan, network);
  plan.round_trip = std::max(plan.round_trip, trip.time);

  const std::vector<NicSection> all = nic_sections(root, plan);
  auto own = all | std::views::filter(
                       [&](const NicSection& nics) { return nics.devices.network == network; });
  bool has_control = false;
  for (const NicSection& nics : own) {
    nics.spec.round_trip = trip.time;
    read_window(nics, plan, trip);
    has_control |= nics.spec.lanes().has_control;
  }
  for (const NicSection& nics : own) nics.spec.others_reply = has_control;
  read_buffers(root, plan, trip);
  for (const NicSection& nics : own) read_transport(root, nics, plan, trip);
}

}  // namespace

SizedFabric resolve_sizes(Section& root, Routing routing) {
  SizedFabric plan{std::move(routing)};
  for (const int network : plan.networks()) size_network(root, plan, network);
  check_peers(root, plan);
  size_nics(root, plan);
  size_hosts(root, plan);
  return plan;
}

}  // namespace weft
