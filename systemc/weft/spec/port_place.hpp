#pragma once

#include <cstdint>

#include "weft/protocol/lanes.hpp"

namespace weft {

/// Where a router's port stands in all-path routing. docs/routing.md gives the rule for levels.
struct PortPlace {
  std::uint16_t in_rank = 0;  ///< the levels of the link's two directions
  std::uint16_t out_rank = 0;
  std::uint16_t neighbour = 0;  ///< the same for links to the same device
  bool is_host = false;
  std::uint8_t dimension = 0;  ///< of a torus
};

/// Of the lanes of its class, the one on which a packet leaves. It moves to the upper lane of its
/// pair where its links' levels fail to rise, and starts again on the lower in each dimension and
/// after its waypoint. A host always drains, so it needs only the first lane.
constexpr int next_lane(int lane, const PortPlace& input, const PortPlace& output,
                        bool goes_to_waypoint) {
  if (output.is_host) return 0;
  const int pair = goes_to_waypoint ? kLanesInPair : 0;
  const bool starts_again = pair != (lane & kLanesInPair) || input.dimension != output.dimension;
  if (starts_again) return pair;
  return lane | (output.out_rank <= input.in_rank ? 1 : 0);
}

}  // namespace weft
