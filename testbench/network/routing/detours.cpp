#include "routing/detours.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace weft {

Detours::Detours(const Topology& topology, const std::vector<RouteTable>& tables)
    : topology_(topology), tables_(tables) {
  for (int router = topology.hosts(); router < std::ssize(topology.devices()); ++router) {
    const std::vector<Topology::Neighbour>& ports = topology.device(router).ports;
    const auto own = std::ranges::find_if(
        ports, [&](const Topology::Neighbour& far) { return far.device < topology.workers(); });
    if (own != ports.end()) stops_.push_back({router, own->device});
  }
  // Multiples of the golden ratio leave the most even gaps.
  stride_ = std::lround(static_cast<double>(stops_.size()) / std::numbers::phi);
  while (std::gcd(stride_, stops_.size()) > 1) ++stride_;
}

void Detours::offer(int router, int host, const DownLinks& down,
                    const std::function<bool(const Found&)>& take) const {
  const std::size_t own =
      std::ranges::lower_bound(stops_, router, {}, &Stop::router) - stops_.begin();
  for (std::size_t turn = 0; turn < stops_.size(); ++turn) {
    const Stop& stop = stops_[(own + turn * stride_) % stops_.size()];
    const auto [there, last_router] = follow(router, stop.host);
    if (last_router != stop.router) continue;  // the host has several, and this way is by another
    const int onward = length(stop.router, host);
    if (there <= 0 || onward <= 0 || there > Detour::kMostHops) continue;
    const int address = topology_.address(stop.host);
    const std::vector<int> ports = ports_up(topology_, router, tables_[router].to(address), down);
    if (ports.empty()) continue;
    if (!take({{address, there, ports[turn % ports.size()]}, there + onward})) return;
  }
}

/// All of a route's ports lead equally far, so the first stands for them.
Detours::Way Detours::follow(int router, int host) const {
  const int address = topology_.address(host);
  for (int links = 0, device = router; device >= topology_.hosts(); ++links) {
    const std::vector<int>& ports = tables_[device].to(address).ports;
    if (ports.empty()) break;
    const int next = topology_.device(device).ports[ports.front()].device;
    if (next == host) return {links, device};
    device = next;
  }
  return {};
}

}  // namespace weft
