#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/ring.hpp"
#include "weft/policy/lane_arbiter.hpp"
#include "weft/spec/pipelines.hpp"
#include "weft/transport/port_rotation.hpp"

namespace weft {

/// Of some ports, those that are up; all of them if none is.
constexpr std::uint64_t alive(std::uint64_t ports, std::uint64_t down) {
  return (ports & ~down) != 0 ? ports & ~down : ports;
}

/// The connections that have a packet to send. Of those that can go, it picks the one that has
/// waited longest: round robin by connection, in which a blocked port or lane holds up no other.
/// There is a ring for each port and lane, and one a lane for connections that may use several
/// ports. Where lanes are ranked, the lane is chosen first.
class SendQueue {
 public:
  struct Turn {
    std::uint16_t connection;
    int port;
    bool passes = false;       ///< it is to send nothing, and queue again
    std::uint16_t length = 0;  ///< that its packet is expected to have
    LaneSet rivals = 0;        ///< if lanes are ranked: those that could go
  };

  SendQueue(int ports, int lanes, const LaneShares& shares = {})
      : ports_(ports),
        ranked_(shares.ranked()),
        arbiter_(shares.costs(), lanes, 1 + kChargeToRank),
        rings_(static_cast<std::size_t>(ports + 1) * lanes) {}

  bool empty() const { return occupied_.empty(); }

  void push(std::uint16_t connection, int lane, std::uint64_t ports, std::uint16_t length = 0) {
    const int group = is_one_bit(ports) ? std::countr_zero(ports) : ports_;
    const int ring = lane * (ports_ + 1) + group;
    if (rings_[ring].empty()) occupied_.push_back({ring, lane});
    sprayed_ += group == ports_ ? 1 : 0;
    rings_[ring].push({ports, turns_++, connection, length});
  }

  /// In the step that cuts the packet.
  void charge(const LaneArbiter::Charge& charge, Cycle now) {
    if (ranked_) arbiter_.charge(charge, now);
  }

  template <class OpenLanes>
  std::optional<Turn> pop(OpenLanes open_lanes, std::uint64_t down, Cycle now) {
    const auto open_ports = [&](const Occupied& candidate) {
      std::uint64_t open = 0;
      for_each_bit(alive(rings_[candidate.ring].front().ports, down), [&](int port) {
        open |= std::uint64_t{(open_lanes(port) >> candidate.lane) & 1U} << port;
      });
      return open;
    };
    LaneSet lanes = ~0U;
    LaneSet rivals = 0;
    if (ranked_) {
      for (const Occupied& each : occupied_) rivals |= open_ports(each) != 0 ? 1U << each.lane : 0;
      lanes = arbiter_.choose(rivals, now);
    }

    Occupied* best = nullptr;
    const Entry* oldest = nullptr;
    std::uint64_t usable = 0;
    for (Occupied& candidate : occupied_) {
      const Entry& head = rings_[candidate.ring].front();
      if (oldest != nullptr && oldest->turn < head.turn) continue;
      const std::uint64_t open = (lanes >> candidate.lane & 1U) != 0 ? open_ports(candidate) : 0;
      if (open == 0) continue;
      usable = open;
      best = &candidate;
      oldest = &head;
    }
    if (best == nullptr) return std::nullopt;

    Turn turn{oldest->connection, first_from(usable, next_port_), false, oldest->length, rivals};
    if (!is_one_bit(oldest->ports))
      turn.passes = rotation_.passes(turn.connection, turn.port, sprayed_--);
    if (!turn.passes) next_port_ = turn.port + 1;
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
    std::uint16_t length;
  };
  struct Occupied {
    int ring;
    int lane;
  };

  int ports_;
  bool ranked_;
  LaneArbiter arbiter_;
  PortRotation rotation_;
  std::uint32_t sprayed_ = 0;  // connections in the rings for several ports
  int next_port_ = 0;
  std::uint64_t turns_ = 0;
  std::vector<Ring<Entry>> rings_;
  std::vector<Occupied> occupied_;
};

}  // namespace weft
