#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "weft/protocol/layout.hpp"

namespace weft {

/// A way by another router: some hops by the tables' route to a host there.
struct Detour {
  static constexpr int kMostHops = (1 << kRoutedHops) - 1;
  static constexpr int kMostPorts = 256;
  static constexpr int kMostWeight = 255;

  int waypoint = 0;  ///< that host's address
  int hops = 1;      ///< that are left to it
  // Only the first router has these.
  int port = 0;
  int minimal_port = 0;  ///< that a packet takes if it does without the detour
  /// Its length over that of the minimal path, with kWeightFractionBits; 0 if it must be taken.
  int weight = 0;
};

/// The header's 8-byte `route`. From the low end: a 4-bit pointer to the hop, a 12-bit map of the
/// hops that are source-routed, and a byte for each of those, which names the next device by its
/// number among the router's neighbours. Every other hop goes by the router's table. Once it names
/// no further hop, its last two bytes count the hops that follow.
///
/// If the pointer is kDetourTag, it holds a `Detour` and names no hop.
class SourceRoute {
 public:
  static constexpr int kMostNeighbours = 256;

  constexpr explicit SourceRoute(std::uint64_t bits = 0) : bits_(bits) {}
  constexpr explicit SourceRoute(const Detour& detour)
      : bits_(kDetourTag | at(4, detour.hops) | at(16, detour.waypoint) | at(40, detour.port) |
              at(48, detour.minimal_port) | at(56, detour.weight)) {}

  constexpr std::uint64_t bits() const { return bits_; }
  /// All further hops go by the tables.
  constexpr bool is_spent() const { return map() >> pointer() == 0; }

  constexpr bool is_detour() const { return pointer() == kDetourTag; }
  constexpr Detour detour() const {
    return {field(16, 17), field(4, kRoutedHops), field(40, 8), field(48, 8), field(56, 8)};
  }
  /// Of one that is installed: whether a packet may take the minimal path in its place.
  constexpr bool is_optional() const { return is_detour() && detour().weight != 0; }
  /// Of a detour that is installed: without what only the first router has.
  constexpr SourceRoute as_sent() const { return SourceRoute(bits_ << 24 >> 24); }
  /// The address whose entry in the table gives this hop.
  constexpr int target(int destination) const {
    return is_detour() ? detour().waypoint : destination;
  }

  constexpr std::optional<int> neighbour() const {
    if ((map() >> pointer() & 1U) == 0) return std::nullopt;
    return field(shift_for(pointer()), 8);
  }
  constexpr SourceRoute after_hop() const {
    if (!is_detour()) return SourceRoute(bits_ + (is_spent() ? 0 : 1));
    return detour().hops > 1 ? SourceRoute(bits_ - at(4, 1)) : SourceRoute().with_hops(hops());
  }
  /// Of a route that is spent.
  constexpr int hops() const { return static_cast<int>(bits_ >> kHopsShift); }
  constexpr SourceRoute with_hops(std::uint64_t hops) const {
    return SourceRoute(bits_ << 16 >> 16 | hops << kHopsShift);
  }

  /// For a hop later than any so far. False if the header has no room.
  constexpr bool pin(int hop, int neighbour) {
    if (hop >= kRoutedHops || std::popcount(map()) == kRouteInstructions ||
        neighbour >= kMostNeighbours) {
      return false;
    }
    bits_ |= at(shift_for(hop), neighbour) | at(4 + hop, 1);
    return true;
  }

  bool operator==(const SourceRoute&) const = default;

 private:
  static constexpr int kHopsShift = 48;

  static constexpr std::uint64_t at(int shift, int value) {
    return static_cast<std::uint64_t>(value) << shift;
  }
  constexpr int field(int shift, int width) const {
    return static_cast<int>(bits_ >> shift & (at(width, 1) - 1));
  }
  constexpr int pointer() const { return field(0, 4); }
  constexpr unsigned map() const { return field(4, kRoutedHops); }
  constexpr int shift_for(int hop) const {
    return 16 + 8 * std::popcount(map() & ((1U << hop) - 1));
  }

  std::uint64_t bits_;
};

}  // namespace weft
