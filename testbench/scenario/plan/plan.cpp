#include "plan/plan.hpp"

#include <algorithm>

#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {

const Design* Plan::design_for(int device) const {
  const auto found = std::ranges::find_if(designs, [&](const Design& design) {
    return std::ranges::count(design.devices, device) > 0;
  });
  return found == designs.end() ? nullptr : &*found;
}

const Design* Plan::module_design() const {
  const auto found = std::ranges::find_if_not(designs, &Design::is_device);
  return found == designs.end() ? nullptr : &*found;
}

bool Devices::keeps_order() const {
  const auto adapts = [&](Role role, const SwitchSpec& spec) {
    return topology.has(role) && spec.balancing == Balancing::adaptive;
  };
  return Sprayers::get(nic_spec.spray).keeps_order() && !adapts(Role::switch_, switch_spec) &&
         !adapts(Role::router, router_spec);
}

bool Network::has_outages() const {
  return std::ranges::any_of(topology.links(),
                             [](const Topology::Link& link) { return !link.spec.outages.empty(); });
}

FabricSketch Devices::sketch() const {
  return {{!Sprayers::get(nic_spec.spray).keeps_order(), nic_spec.payload, nic_spec.overhead,
           nic_spec.idle_time() + (hosts.time_to_send() + hosts.time_to_receive()) / 2,
           switch_spec.latency, router_spec.latency, ungranted_packets(nic_spec) == 0},
          topology,
          routes};
}

double Devices::worst_link_loss() const {
  double worst = 0;
  for (const Topology::Link& link : topology.links()) {
    if (!link.spec.retries)
      worst = std::max(worst, link.spec.chance_of_harm(nic_spec.largest_packet()));
  }
  return worst;
}

bool Devices::has_link_retry() const {
  return std::ranges::any_of(topology.links(),
                             [](const Topology::Link& link) { return link.spec.retries; });
}

std::vector<RouteTable> Network::tables_without(DownLinks down) const {
  down.insert(down.end(), traffic.unusable_links.begin(), traffic.unusable_links.end());
  std::ranges::sort(down);
  std::vector<RouteTable> tables =
      topology.routing ? topology.routing(topology) : shortest_paths(topology);
  if (!down.empty()) tables = routes_without(topology, tables, down);
  return tables;
}

std::vector<RouteTable> Routing::balanced_tables_without(DownLinks down) const {
  std::vector<RouteTable> tables = tables_without(std::move(down));
  for (const Role role : centrally_routed) balance_centrally(topology, role, tables);
  return tables;
}

void Routing::note_fault(Fault fault) {
  if (fault.told != kNever) reroute = std::max(reroute, fault.told - fault.at);
  std::erase_if(fault.links,
                [&](int link) { return !topology.links()[link].spec.is_down(fault.at); });
  if (!fault.links.empty()) faults.push_back(std::move(fault));
}

}  // namespace weft
