#include "plan/device_setup.hpp"

#include "weft/link/link_setup.hpp"

namespace weft {
namespace {

int ports_of(const SizedFabric& plan, int device) {
  return static_cast<int>(plan.topology.device(device).ports.size());
}

std::vector<const LinkSpec*> links_of(const SizedFabric& plan, int device) {
  std::vector<const LinkSpec*> links(ports_of(plan, device));
  for (int port = 0; port < std::ssize(links); ++port)
    links[port] = &plan.topology.link_at(device, port);
  return links;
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
  NicSetup setup = with_surroundings(NicSetup{.spec = nic_spec_of(plan, device)}, plan, device);
  take_links(setup, links_of(plan, device));
  return setup;
}

SwitchSetup switch_setup_of(const SizedFabric& plan, int device) {
  SwitchSetup setup =
      with_surroundings(SwitchSetup{.spec = switch_spec_of(plan, device)}, plan, device);
  const auto changes = plan.route_changes.find(device);
  take_links(
      setup, links_of(plan, device),
      changes != plan.route_changes.end() ? changes->second : std::span<const RouteChange>());
  if (plan.path_policy) {
    setup.places = places_of(plan.topology, device);
    setup.paths = plan.paths[device];
  }
  return setup;
}

}  // namespace weft
