#pragma once

#include <cstdint>

#include "weft/policy/path_memory.hpp"
#include "weft/transport/pacer.hpp"

namespace weft {

/// What one connection, or all those of a context, have in flight.
struct InFlight {
  std::uint32_t packets = 0;
  std::uint32_t unrequested = 0;  ///< packets since the last request for an acknowledgement
  std::uint32_t shortfall = 0;    ///< bytes by which the last packets of messages are not full

  void replace(const InFlight& old_part, const InFlight& new_part) {
    packets += new_part.packets - old_part.packets;
    unrequested += new_part.unrequested - old_part.unrequested;
    shortfall += new_part.shortfall - old_part.shortfall;
  }
};

/// The sender's state that outlasts a message, and that the connections of a queue pair share: its
/// window, rate, grants and paths, and a linked list of the connections that wait for them.
struct CongestionContext {
  std::uint32_t window = 0;   ///< packets
  std::uint32_t granted = 0;  ///< packets
  Pace pace;
  InFlight flight;
  std::uint32_t longest_trip = 0;  ///< cycles
  Address destination = 0;         ///< that `paths` and `longest_trip` tell of
  std::uint16_t first_waiter = 0;
  std::uint16_t last_waiter = 0;
  bool has_waiters = false;
  bool is_held = false;  ///< one of its connections is in the pacer
  PathMemory paths;

  /// Short packets take only their share of the window. `payload_bits` stands for a division by
  /// the full payload, rounded up to a power of two.
  bool has_room(int payload_bits) const {
    return flight.packets < window + (flight.shortfall >> payload_bits);
  }
  bool is_first_waiter(std::uint16_t connection) const {
    return has_waiters && first_waiter == connection;
  }
};

}  // namespace weft
