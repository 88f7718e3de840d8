#pragma once

#include <string>
#include <vector>

#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// Devices of one kind and one network that have the same settings.
struct DeviceClass {
  std::string name;  ///< of its entry under `for`; empty for the section's own
  Role role = Role::host;
  int network = kMainNetwork;
  std::vector<int> devices;  ///< rising. With none, the topology lacks the role

  /// Calls `visit(device, port)` for each port that they have on the network.
  void for_each_port(const Topology& topology, auto visit) const {
    for (const int device : devices) {
      for (int port = 0; port < std::ssize(topology.device(device).ports); ++port) {
        if (topology.network_at(device, port) == network) visit(device, port);
      }
    }
  }
};

/// Their spec lacks only each device's ports.
struct SwitchClass : DeviceClass {
  SwitchSpec spec;
};

/// Their spec lacks only each NIC's ports and address.
struct NicClass : DeviceClass {
  NicSpec spec;
};

}  // namespace weft
