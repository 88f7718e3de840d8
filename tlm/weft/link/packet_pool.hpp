#pragma once

#include <cstdint>
#include <memory>

#include "weft/protocol/transmission.hpp"

namespace weft {

/// A packet on its way to a device, or inside it. It keeps one place in memory from its sender to
/// its receiver, so a hop copies nothing.
struct alignas(64) Resident {
  Transmission arrival;
  std::int16_t input = -1;
  std::int16_t output = -1;  ///< negative until it is routed
  std::uint8_t arrival_lane = 0;

  /// A bad copy from this switch's own link leaves its credit to the replay.
  bool is_unpaid() const { return arrival.fate == Transmission::Fate::damaged; }
};

struct ReturnToPool {
  void operator()(Resident* packet) const;
};
using PooledPacket = std::unique_ptr<Resident, ReturnToPool>;

/// A process has one pool, which reuses the places that were freed last. A packet that is
/// yet to be sent gets its `input` then.
PooledPacket make_packet(const Transmission& transmission, int input = -1);

}  // namespace weft
