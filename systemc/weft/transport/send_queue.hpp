#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/ring.hpp"

namespace weft {

/// The connections that have a packet to send. Of those that can go, it picks the one that has
/// waited longest: round robin by connection, in which a blocked port or lane holds up no other.
/// There is a ring for each port and lane, and one a lane for connections that may use several
/// ports.
class SendQueue {
 public:
  struct Turn {
    std::uint16_t connection;
    int port;
  };

  SendQueue(int ports, int lanes)
      : ports_(ports), rings_(static_cast<std::size_t>(ports + 1) * lanes) {}

  bool empty() const { return occupied_.empty(); }

  void push(std::uint16_t connection, int lane, std::uint64_t ports) {
    const int group = std::has_single_bit(ports) ? std::countr_zero(ports) : ports_;
    const int ring = lane * (ports_ + 1) + group;
    if (rings_[ring].empty()) occupied_.push_back({ring, lane});
    rings_[ring].push({ports, turns_++, connection});
  }

  template <class OpenLanes>
  std::optional<Turn> pop(OpenLanes open_lanes) {
    Occupied* best = nullptr;
    const Entry* oldest = nullptr;
    std::uint64_t usable = 0;
    for (Occupied& candidate : occupied_) {
      const Entry& head = rings_[candidate.ring].front();
      if (oldest != nullptr && oldest->turn < head.turn) continue;
      std::uint64_t open = 0;
      for_each_bit(head.ports, [&](int port) {
        open |= std::uint64_t{(open_lanes(port) >> candidate.lane) & 1U} << port;
      });
      if (open == 0) continue;
      usable = open;
      best = &candidate;
      oldest = &head;
    }
    if (best == nullptr) return std::nullopt;

    const Turn turn{oldest->connection, first_from(usable, next_port_)};
    next_port_ = turn.port + 1;
    rings_[best->ring].pop();
    if (rings_[best->ring].empty()) {
      *best = occupied_.back();
      occupied_.pop_back();
    }
    return turn;
  }

 private:
  struct Entry {
    std::uint64_t ports;
    std::uint64_t turn;
    std::uint16_t connection;
  };
  struct Occupied {
    int ring;
    int lane;
  };

  int ports_;
  int next_port_ = 0;
  std::uint64_t turns_ = 0;
  std::vector<Ring<Entry>> rings_;
  std::vector<Occupied> occupied_;
};

}  // namespace weft
