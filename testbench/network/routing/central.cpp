#include <algorithm>
#include <set>

#include "routing/routing.hpp"

namespace weft {
namespace {

/// A subnet manager, which works out every table centrally.
class Manager {
 public:
  Manager(const Topology& topology, const std::vector<int>& managed,
          std::vector<RouteTable>& tables)
      : topology_(topology), managed_(managed), tables_(tables), settled_for_(tables.size(), -1) {
    for (const Topology::Device& device : topology.devices())
      loads_.emplace_back(device.ports.size());
    for (int host = 0; host < topology.hosts(); ++host) {
      for (const Topology::Neighbour& port : topology.device(host).ports)
        edges_.insert(port.device);
    }
  }

  /// Only routes that some host's packets would take count as load.
  void route_to(int address) {
    for (const int edge : edges_) settle(edge, address, true);
    for (int device = 0; device < std::ssize(tables_); ++device) settle(device, address, false);
  }

 private:
  void settle(int first, int address, bool is_used) {
    for (std::vector<int> left{first}; !left.empty();) {
      const int device = left.back();
      left.pop_back();
      if (device < topology_.hosts() || std::exchange(settled_for_[device], address) == address)
        continue;
      choose(device, address, is_used);
      for (const int port : tables_[device].to(address).ports)
        left.push_back(topology_.device(device).ports[port].device);
    }
  }

  void choose(int device, int address, bool is_used) {
    const Route& route = tables_[device].to(address);
    if (!std::ranges::binary_search(managed_, device) || route.ports.empty() || route.by_input)
      return;
    std::vector<int>& loads = loads_[device];
    const int lightest = std::ranges::min(route.ports, {}, [&](int port) { return loads[port]; });
    loads[lightest] += is_used ? 1 : 0;
    if (route.ports.size() > 1) tables_[device].set(address, {.ports = {lightest}});
  }

  const Topology& topology_;
  const std::vector<int>& managed_;
  std::vector<RouteTable>& tables_;
  std::set<int> edges_;
  std::vector<int> settled_for_;         // by device: the last address
  std::vector<std::vector<int>> loads_;  // by device and port: destinations
};

}  // namespace

void balance_centrally(const Topology& topology, const std::vector<int>& devices,
                       std::vector<RouteTable>& tables) {
  Manager manager(topology, devices, tables);
  for (int host = 0; host < topology.hosts(); ++host) manager.route_to(topology.address(host));
}

}  // namespace weft
