#include "plan/device_setup.hpp"

#include <algorithm>

namespace weft {
namespace {

int ports_of(const Scenario& scenario, int device) {
  return static_cast<int>(scenario.topology.device(device).ports.size());
}

template <class Setup>
Setup with_surroundings(Setup setup, const Scenario& scenario, int device) {
  const Topology& topology = scenario.topology;
  setup.routes = scenario.routes[device];
  setup.seed = scenario.seed / topology.device(device).name;
  for (const Topology::Neighbour& far : topology.device(device).ports) {
    setup.peers.push_back(buffer_of(scenario, far.device));
  }
  return setup;
}

}  // namespace

NicSpec nic_spec_of(const Scenario& scenario, int device) {
  NicSpec spec = scenario.nic_spec;
  spec.address = scenario.topology.address(device);
  spec.ports = ports_of(scenario, device);
  return spec;
}

SwitchSpec switch_spec_of(const Scenario& scenario, int device) {
  SwitchSpec spec = scenario.switch_spec_at(device);
  spec.ports = ports_of(scenario, device);
  return spec;
}

BufferSpec buffer_of(const Scenario& scenario, int device) {
  return device < scenario.topology.hosts() ? nic_spec_of(scenario, device).buffer()
                                            : switch_spec_of(scenario, device).buffer();
}

NicSetup nic_setup_of(const Scenario& scenario, int device) {
  return with_surroundings(
      NicSetup{.spec = nic_spec_of(scenario, device), .line_rate = scenario.host_rate(device)},
      scenario, device);
}

SwitchSetup switch_setup_of(const Scenario& scenario, int device) {
  SwitchSetup setup = with_surroundings(
      SwitchSetup{.spec = switch_spec_of(scenario, device), .fastest_port = Rate(1'000'000)},
      scenario, device);
  for (int port = 0; port < setup.spec.ports; ++port) {
    const LinkSpec& link = scenario.topology.link_at(device, port);
    setup.port_rates.push_back(link.rate);
    setup.retrying.set(port, link.retries);
    setup.fastest_port = std::max(setup.fastest_port, link.fastest());
  }
  if (scenario.path_policy) {
    setup.places = places_of(scenario.topology, device);
    setup.paths = scenario.paths[device];
  }
  if (const auto changes = scenario.route_changes.find(device);
      changes != scenario.route_changes.end()) {
    for (const RouteChange& change : changes->second) setup.routes.separate(change.destination);
  }
  return setup;
}

}  // namespace weft
