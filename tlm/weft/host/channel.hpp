#pragma once

#include <cstdint>

#include "weft/base/random.hpp"
#include "weft/host/host_spec.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// The sending end of a connection to a peer.
class Channel {
 public:
  /// `place` counts among the peer's connections.
  Channel(int own_address, const Peer& peer, int place, Seed seed)
      : post_{.destination = peer.address,
              .connection = static_cast<std::uint16_t>(peer.first_connection + place),
              .peer_connection = static_cast<std::uint16_t>(peer.first_connection_there + place),
              .lane = static_cast<std::uint8_t>(peer.lane),
              .entropy = static_cast<std::uint16_t>((seed / own_address / peer.address).word())} {}

  bool is_busy = false;

  std::uint16_t peer() const { return static_cast<std::uint16_t>(post_.destination); }
  std::uint16_t connection() const { return post_.connection; }
  /// In the send buffer, where a message of one packet does not wait behind long ones.
  int stream(bool is_reply, bool is_short) const {
    return -1 - (4 * peer() + (is_reply ? 2 : 0) + (is_short ? 1 : 0));
  }
  Post begin(std::uint64_t bytes) {
    is_busy = true;
    ++post_.message;
    post_.bytes = bytes;
    return post_;
  }

 private:
  Post post_;
};

}  // namespace weft
