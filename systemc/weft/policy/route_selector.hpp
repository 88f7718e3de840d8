#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "weft/base/random.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// Chooses one of the ports that a route allows: by the input, by a hash of the flow, or by load,
/// for each packet or each container.
class RouteSelector {
 public:
  RouteSelector() = default;
  RouteSelector(Balancing balancing, std::uint32_t salt) : balancing_(balancing), salt_(salt) {}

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

  /// `load(port)` is the bytes ahead of this packet at an output. The route is not empty.
  template <class Load>
  int select(const Route& route, const Header& header, int input, Load load) {
    const auto count = static_cast<std::uint32_t>(route.ports.size());
    if (count == 1) return route.ports.front();
    if (route.by_input) return route.ports[input % count];

    const std::uint32_t pair = std::rotl<std::uint32_t>(header.source, 16) ^ header.destination;

    const std::uint32_t hash = mix(pair ^ salt_) ^ header.entropy;
    if (balancing_ == Balancing::ecmp) return route.ports[scale(mix(hash), count)];
    if (balancing_ == Balancing::containers && header.kind == Kind::data) {
      // Each container has an entropy of its own. A table remembers where recent ones went.
      containers_.resize(kContainerSlots);
      Container& known = containers_[mix(hash) % kContainerSlots];
      if (known.hash != hash || !std::ranges::binary_search(route.ports, known.port)) {
        known = {hash, lightest(route, mix(hash), load)};
      }
      return known.port;
    }
    // The serial number makes ties fall differently for each packet.
    return lightest(route, mix(hash ^ (header.serial << 16)), load);
  }

 private:
  static constexpr std::size_t kContainerSlots = 4096;

  struct Container {
    std::uint32_t hash = 0;
    int port = -1;
  };

  template <class Load>
  static int lightest(const Route& route, std::uint32_t random, Load load) {
    std::uint32_t least = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t ties = 0;
    for (const int port : route.ports) {
      const std::uint32_t bytes = load(port);
      if (bytes < least) ties = 0;
      if (bytes <= least) {
        least = bytes;
        ++ties;
      }
    }
    std::uint32_t rank = scale(random, ties);
    for (const int port : route.ports) {
      if (load(port) == least && rank-- == 0) return port;
    }
    return route.ports.front();
  }

  Balancing balancing_ = Balancing::ecmp;
  std::uint32_t salt_ = 0;
  Route alive_;
  std::vector<Container> containers_;
};

}  // namespace weft
