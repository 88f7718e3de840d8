#pragma once

#include <cstdint>

#include "weft/nic/host.hpp"

namespace weft {

/// The host of a NIC whose spec has `dma`. It holds the bytes of each data packet, lets the NIC cut
/// only those that it has, and says when one that has come takes no more room.
class DmaHost : public Host {
 public:
  /// The place of a data packet that has come.
  struct Slot {
    std::uint8_t port = 0;
    std::uint8_t lane = 0;
  };

  bool follows_kernel() const override { return true; }

  /// Does the host's own work up to the present, so that it always comes before the NIC's.
  virtual void catch_up() = 0;

  /// Never null. That of a packet which can no longer be of use may be empty.
  virtual Body body_of(const Fetch& packet) const = 0;
  /// When it next has an `allow` command for the NIC.
  virtual Time next_allowance() const = 0;
  virtual Command take_allowance() = 0;
  virtual void acknowledged(const Header& acknowledgement) = 0;

  /// These two are called in place of `kept`. Each slot must be drained, once.
  virtual void store(const Transmission& transmission, bool fresh, Slot slot) = 0;
  virtual void discard(Slot slot) = 0;
  virtual Time next_drain() const = 0;
  virtual Slot first_drained() const = 0;
  virtual void take_drained() = 0;
};

}  // namespace weft
