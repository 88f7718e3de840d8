#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "weft/policy/balancer.hpp"

namespace weft {

/// Chooses one of the ports that a route allows: by the input, by a hash of the flow, or by asking
/// the switch's balancer.
class RouteSelector {
 public:
  RouteSelector(const SwitchSpec& spec, std::uint32_t salt) : salt_(salt) {
    const BalancerKind& kind = balancer_of(spec);
    if (kind.make != nullptr) balancer_ = kind.make(spec);
    reads_load_ = kind.load != PortLoad::none;
  }

  /// The route without its ports that are down, unless that leaves none. Good until the next call.
  template <class IsDown>
  const Route& alive(const Route& route, IsDown is_down) {
    // NOLINTBEGIN(bugprone-return-const-ref-from-parameter): a route lives in its table
    if (route.ports.size() == 1 || std::ranges::none_of(route.ports, is_down)) return route;
    alive_ = route;
    std::erase_if(alive_.ports, is_down);
    return alive_.ports.empty() ? route : alive_;
    // NOLINTEND(bugprone-return-const-ref-from-parameter)
  }

  /// `load(port)` is what the balancer reads of an output. The route is not empty.
  template <class Load>
  int select(const Route& route, const Header& header, int input, Cycle now, Load load) {
    const auto count = static_cast<std::uint32_t>(route.ports.size());
    if (count == 1) return route.ports.front();
    if (route.by_input) return route.ports[input % count];

    const std::uint32_t pair = std::rotl<std::uint32_t>(header.source, 16) ^ header.destination;
    const std::uint32_t flow = mix(pair ^ salt_) ^ header.entropy;
    if (!balancer_) return route.ports[scale(mix(flow), count)];
    loads_.resize(reads_load_ ? count : 0);
    for (std::size_t index = 0; index < loads_.size(); ++index)
      loads_[index] = load(route.ports[index]);
    return balancer_->choose({header, input, now, flow, route.ports, loads_});
  }

 private:
  std::uint32_t salt_;
  bool reads_load_;
  std::unique_ptr<Balancer> balancer_;
  // Kept for their memory.
  Route alive_;
  std::vector<std::uint32_t> loads_;
};

}  // namespace weft
