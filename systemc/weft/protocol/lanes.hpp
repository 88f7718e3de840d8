#pragma once

#include <cstdint>

namespace weft {

/// A bit for each virtual lane.
using LaneSet = std::uint32_t;

inline constexpr int kLanesInPair = 2;
/// A pair for the way to a waypoint, and one for the rest.
inline constexpr int kLanesForDetours = 2 * kLanesInPair;

/// The virtual lanes of a link. Data lanes are numbered from 0; acknowledgements and other control
/// packets take the next.
struct Lanes {
  int data = 1;
  bool has_control = false;
  /// Each class of traffic, control too, has so many: 1, 2 or 4. Packets start on the first.
  int per_class = 1;

  int count() const { return data + (has_control ? per_class : 0); }
  int control_lane() const { return data; }
  LaneSet all() const { return (1U << count()) - 1; }
  LaneSet control() const { return all() >> data << data; }
  bool operator==(const Lanes&) const = default;
};

}  // namespace weft
