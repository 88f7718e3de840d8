#pragma once

#include <cstdint>

#include "weft/base/per_lane.hpp"
#include "weft/policy/ecn_marker.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {

/// The bytes that are ready for one output, by lane, and the marks that they cause. Packets that
/// are still within the switch's latency do not count.
class Backlog {
 public:
  Backlog(Seed mark_seed, Rate rate) : marker_(mark_seed), rate_(rate) {}

  void add(int lane, std::uint32_t length) { ready_[lane] += length; }

  /// A packet begins to cross. True if it gets a mark.
  bool leave(const Header& packet, std::uint32_t length, const Marking& marking) {
    const std::uint32_t waiting = ready_[packet.lane] -= length;
    const bool marks = marking.rate && waiting != 0 ? marker_.marks(marking.at(rate_), waiting)
                                                    : marker_.marks(marking, waiting);
    return marks && packet.kind == Kind::data;
  }

 private:
  EcnMarker marker_;
  Rate rate_;
  PerLane<> ready_;
};

}  // namespace weft
