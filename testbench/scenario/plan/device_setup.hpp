#pragma once

#include "plan/sized_fabric.hpp"

namespace weft {

/// One NIC, switch or router. A host has a NIC on each of its networks, which numbers its own ports
/// from 0.
struct Part {
  int device;
  int network;

  auto operator<=>(const Part&) const = default;
};

std::vector<Part> parts_of(const Topology& topology, int device);
Part first_part_of(const Topology& topology, int device);

/// A scenario's spec, for one of them.
NicSpec nic_spec_of(const SizedFabric& plan, Part nic);
SwitchSpec switch_spec_of(const SizedFabric& plan, int device);

/// What each of its inputs offers.
BufferSpec buffer_of(const SizedFabric& plan, Part part);

/// A host's routes on one network, and their changes, in the port numbers of that NIC.
RouteTable routes_of(const SizedFabric& plan, Part nic);
std::vector<RouteChange> route_changes_of(const SizedFabric& plan, Part nic);

/// What the device is told at reset in the scenario's fabric, for a bench that has no fabric.
NicSetup nic_setup_of(const SizedFabric& plan, Part nic);
SwitchSetup switch_setup_of(const SizedFabric& plan, int device);

}  // namespace weft
