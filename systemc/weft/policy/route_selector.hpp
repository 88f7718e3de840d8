#pragma once

#include <cstdint>
#include <limits>

#include "weft/base/random.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

/// Chooses one of the ports that a route allows: by the input, by a hash of the flow, or by load.
class RouteSelector {
 public:
  RouteSelector(bool adaptive, std::uint32_t salt) : adaptive_(adaptive), salt_(salt) {}

  /// `load(port)` is the bytes ahead of this packet at an output. The route is not empty.
  template <class Load>
  int select(const Route& route, const Header& header, int input, Load load) const {
    const auto count = static_cast<std::uint32_t>(route.ports.size());
    if (count == 1) return route.ports.front();
    if (route.by_input) return route.ports[input % count];

    const std::uint32_t pair = (std::uint32_t{header.source} << 16) | header.destination;
    const std::uint32_t hash = mix(pair ^ salt_) ^ header.entropy;
    if (!adaptive_) return route.ports[scale(mix(hash), count)];
    // The serial number makes ties fall differently for each packet.
    return lightest(route, mix(hash ^ (header.serial << 16)), load);
  }

 private:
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

  bool adaptive_;
  std::uint32_t salt_;
};

}  // namespace weft
