#include "plan/device_setup.hpp"

#include <algorithm>

namespace weft {
namespace {

int ports_of(const SizedFabric& plan, int device) {
  return static_cast<int>(plan.topology.device(device).ports.size());
}

template <class Setup>
Setup with_surroundings(Setup setup, const SizedFabric& plan, int device) {
  const Topology& topology = plan.topology;
  setup.routes = plan.routes[device];
  setup.seed = plan.seed / topology.device(device).name;
  for (const Topology::Neighbour& far : topology.device(device).ports) {
    setup.peers.push_back(buffer_of(plan, far.device));
  }
  return setup;
}

}  // namespace

NicSpec nic_spec_of(const SizedFabric& plan, int device) {
  NicSpec spec = plan.nic_spec;
  spec.address = plan.topology.address(device);
  spec.ports = ports_of(plan, device);
  return spec;
}

SwitchSpec switch_spec_of(const SizedFabric& plan, int device) {
  SwitchSpec spec = plan.switch_spec_at(device);
  spec.ports = ports_of(plan, device);
  return spec;
}

BufferSpec buffer_of(const SizedFabric& plan, int device) {
  return device < plan.topology.hosts() ? nic_spec_of(plan, device).buffer()
                                        : switch_spec_of(plan, device).buffer();
}

NicSetup nic_setup_of(const SizedFabric& plan, int device) {
  return with_surroundings(
      NicSetup{.spec = nic_spec_of(plan, device), .line_rate = plan.host_rate(device)}, plan,
      device);
}

SwitchSetup switch_setup_of(const SizedFabric& plan, int device) {
  SwitchSetup setup = with_surroundings(
      SwitchSetup{.spec = switch_spec_of(plan, device), .fastest_port = Rate(1'000'000)}, plan,
      device);
  for (int port = 0; port < setup.spec.ports; ++port) {
    const LinkSpec& link = plan.topology.link_at(device, port);
    setup.port_rates.push_back(link.rate);
    setup.retrying.set(port, link.retries);
    setup.fastest_port = std::max(setup.fastest_port, link.fastest());
  }
  if (plan.path_policy) {
    setup.places = places_of(plan.topology, device);
    setup.paths = plan.paths[device];
  }
  if (const auto changes = plan.route_changes.find(device); changes != plan.route_changes.end()) {
    for (const RouteChange& change : changes->second) setup.routes.separate(change.destination);
  }
  return setup;
}

}  // namespace weft
