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

bool Network::has_outages() const {
  return std::ranges::any_of(topology.links(),
                             [](const Topology::Link& link) { return !link.spec.outages.empty(); });
}

bool Network::has_outages(int network) const {
  return std::ranges::any_of(topology.links(), [&](const Topology::Link& link) {
    return link.network == network && !link.spec.outages.empty();
  });
}

std::vector<int> Devices::networks() const {
  std::vector<int> all = span_of(0, static_cast<int>(topology.networks.size()));
  std::erase_if(all, [&](int network) { return nics_on(network).empty(); });
  return all;
}

const NicSpec& Devices::nic_spec_on(int network) const {
  return std::ranges::find(nic_classes, network, &NicClass::network)->spec;
}

const SwitchClass& Devices::first_class(Role role) const {
  return *std::ranges::find(switch_classes, role, &SwitchClass::role);
}

Reordering Devices::reordering_on(int network) const {
  const auto sprays = [](const NicClass& nics) {
    return !Sprayers::get(nics.spec.spray).keeps_order();
  };
  if (std::ranges::any_of(nics_on(network), sprays)) return Reordering::freely;
  Reordering worst = Reordering::never;
  for (const SwitchClass& switches : switches_on(network)) {
    const SwitchSpec& spec = switches.spec;
    worst = std::max(worst, spec.ugal_bias ? Reordering::freely : balancer_of(spec).reorders);
  }
  return worst;
}

FabricSketch Devices::sketch() const {
  FabricSketch fabric{std::vector<DeviceSketch>(topology.networks.size()), topology, routes};
  for (const NicClass& nics : std::views::reverse(nic_classes)) {
    const NicSpec& nic = nics.spec;
    fabric.networks[nics.network] = {
        .sprays = !Sprayers::get(nic.spray).keeps_order(),
        .payload = nic.payload,
        .overhead = nic.overhead,
        .nic_latency = nic.idle_time() + (hosts.time_to_send() + hosts.time_to_receive()) / 2,
        .asks_first = ungranted_packets(nic) == 0};
  }
  for (const SwitchClass& switches : std::views::reverse(switch_classes)) {
    DeviceSketch& devices = fabric.networks[switches.network];
    (switches.role == Role::router ? devices.router_latency : devices.switch_latency) =
        switches.spec.latency;
    if (switches.devices.empty() || lacks_in_switch.empty()) continue;
    devices.lacks_in_switch = lacks_in_switch[switches.network];
    const std::int64_t bytes = switches.spec.reduction_bytes;
    devices.reduction_bytes =
        devices.reduction_bytes == 0 ? bytes : std::min(devices.reduction_bytes, bytes);
  }
  return fabric;
}

double Devices::worst_link_loss(int network) const {
  const int length = nic_spec_on(network).largest_packet();
  double worst = 0;
  for (const Topology::Link& link : topology.links()) {
    if (link.network == network && !link.spec.retries)
      worst = std::max(worst, link.spec.chance_of_harm(length));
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
  if (!centrally_routed.empty()) balance_centrally(topology, centrally_routed, tables);
  return tables;
}

void Routing::note_fault(Fault fault) {
  if (fault.told != kNever) reroute = std::max(reroute, fault.told - fault.at);
  std::erase_if(fault.links,
                [&](int link) { return !topology.links()[link].spec.is_down(fault.at); });
  if (!fault.links.empty()) faults.push_back(std::move(fault));
}

}  // namespace weft
