#include "plan/device_setup.hpp"

#include "topology/selection.hpp"
#include "weft/link/link_setup.hpp"

namespace weft {
namespace {

std::vector<int> ports_of(const SizedFabric& plan, Part part) {
  return plan.topology.ports_on(part.device, part.network);
}

std::vector<const LinkSpec*> links_of(const SizedFabric& plan, Part part) {
  std::vector<const LinkSpec*> links;
  for (const int port : ports_of(plan, part))
    links.push_back(&plan.topology.link_at(part.device, port));
  return links;
}

std::vector<BufferSpec> peers_of(const SizedFabric& plan, Part part) {
  std::vector<BufferSpec> peers;
  for (const int port : ports_of(plan, part)) {
    const int far = plan.topology.device(part.device).ports[port].device;
    peers.push_back(buffer_of(plan, {far, part.network}));
  }
  return peers;
}

/// Its ports among `own`, by their places there.
Route renumbered(const Route& route, const std::vector<int>& own) {
  Route local{.by_input = route.by_input};
  for (int place = 0; place < std::ssize(own); ++place) {
    if (std::ranges::binary_search(route.ports, own[place])) local.ports.push_back(place);
  }
  return local;
}

}  // namespace

std::vector<Part> parts_of(const Topology& topology, int device) {
  std::vector<Part> parts;
  for (const int network : topology.networks_of(device)) parts.push_back({device, network});
  return parts;
}

Part first_part_of(const Topology& topology, int device) {
  return {device, topology.networks_of(device).front()};
}

NicSpec nic_spec_of(const SizedFabric& plan, Part nic) {
  NicSpec spec = plan.nic_spec_at(nic.device, nic.network);
  spec.address = plan.topology.address(nic.device);
  spec.ports = static_cast<int>(ports_of(plan, nic).size());
  return spec;
}

SwitchSpec switch_spec_of(const SizedFabric& plan, int device) {
  SwitchSpec spec = plan.switch_spec_at(device);
  spec.ports = static_cast<int>(plan.topology.device(device).ports.size());
  return spec;
}

BufferSpec buffer_of(const SizedFabric& plan, Part part) {
  return part.device < plan.topology.hosts() ? nic_spec_of(plan, part).buffer()
                                             : switch_spec_of(plan, part.device).buffer();
}

RouteTable routes_of(const SizedFabric& plan, Part nic) {
  const Topology& topology = plan.topology;
  const RouteTable& all = plan.routes[nic.device];
  const std::vector<int> own = ports_of(plan, nic);
  if (own.size() == topology.device(nic.device).ports.size()) return all;
  std::map<const Route*, std::vector<int>> addresses;
  std::vector<const Route*> routes;
  const auto take = [&](int address) {
    const Route* route = &all.to(address);
    if (!addresses.contains(route)) routes.push_back(route);
    addresses[route].push_back(address);
  };
  for (int host = 0; host < topology.hosts(); ++host) take(topology.address(host));
  for (int address = topology.addresses(); address < all.destinations(); ++address) {
    if (!all.to(address).ports.empty()) take(address);
  }
  RouteTable table;
  for (const Route* route : routes) table.set(addresses[route], renumbered(*route, own));
  return table;
}

std::vector<RouteChange> route_changes_of(const SizedFabric& plan, Part nic) {
  const auto found = plan.nic_changes.find(nic.device);
  if (found == plan.nic_changes.end()) return {};
  std::vector<RouteChange> changes = found->second;
  for (RouteChange& change : changes) change.route = renumbered(change.route, ports_of(plan, nic));
  std::erase_if(changes, [](const RouteChange& change) { return change.route.ports.empty(); });
  return changes;
}

NicSetup nic_setup_of(const SizedFabric& plan, Part nic) {
  NicSetup setup{.spec = nic_spec_of(plan, nic),
                 .routes = routes_of(plan, nic),
                 .peers = peers_of(plan, nic),
                 .seed = plan.seed / nic_name(plan.topology, nic.device, nic.network)};
  take_links(setup, links_of(plan, nic));
  return setup;
}

SwitchSetup switch_setup_of(const SizedFabric& plan, int device) {
  const Part part = first_part_of(plan.topology, device);
  SwitchSetup setup{.spec = switch_spec_of(plan, device)};
  setup.routes = plan.routes[device];
  setup.peers = peers_of(plan, part);
  if (const auto groups = plan.groups.find(device); groups != plan.groups.end())
    setup.groups = groups->second;
  setup.seed = plan.seed / plan.topology.device(device).name;
  const auto changes = plan.route_changes.find(device);
  take_links(
      setup, links_of(plan, part),
      changes != plan.route_changes.end() ? changes->second : std::span<const RouteChange>());
  if (plan.path_policy) {
    setup.places = places_of(plan.topology, device);
    setup.paths = plan.paths[device];
  }
  return setup;
}

}  // namespace weft
