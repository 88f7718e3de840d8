#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "weft/base/per_lane.hpp"
#include "weft/base/port_set.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/buffer_spec.hpp"

namespace weft {

/// A sender's account of the buffer at the far end of its link. A lane is open while a largest
/// packet would fit, so small packets cannot starve a large one. A peer that gives no
/// credit closes a lane only by pausing it.
class CreditCounter {
 public:
  explicit CreditCounter(const BufferSpec& peer) : unpaused_(peer.lanes.all()), peer_(peer) {}

  void charge(int lane, std::uint32_t length) {
    if (!peer_.uses_credit()) return;
    const std::uint32_t cells = peer_.cells_of(length);
    sent_[lane] += cells;
    set_used(lane, used_[lane] + cells);
  }

  /// A packet is chosen before its length is known. Until it is settled it counts as a largest one,
  /// on every lane of its kind.
  void promise(int lane) { ++promised_[lane >= peer_.lanes.data ? 1 : 0]; }
  void settle(int lane, std::uint32_t length) {
    --promised_[lane >= peer_.lanes.data ? 1 : 0];
    charge(lane, length);
  }

  void update(const Credit& credit) {
    if (!peer_.uses_credit()) {
      unpaused_ = peer_.lanes.all() & ~credit.total;
      return;
    }
    set_used(credit.lane, wrap<kCreditBits>(sent_[credit.lane] - credit.total));
  }

  LaneSet open_lanes() const {
    if (!peer_.uses_credit()) return unpaused_;
    LaneSet open = (1U << peer_.lanes.data) - 1;
    const std::int64_t taken = borrowed_ + promised_[0] * peer_.reserve;
    if (taken + peer_.reserve > peer_.shared) {
      // A lane within its own cells can be closed only by what others have taken.
      for_each_bit(taken > peer_.shared ? open : beyond_own_, [&](int lane) {
        const std::int64_t beyond = std::int64_t{used_[lane]} - peer_.own;
        if (taken + std::min<std::int64_t>(beyond, peer_.reserve) > peer_.shared)
          open &= ~(1U << lane);
      });
    }
    for (int lane = peer_.lanes.data; lane < peer_.lanes.count(); ++lane) {
      if (used_[lane] + (promised_[1] + 1) * peer_.control_packet <= peer_.control)
        open |= 1U << lane;
    }
    return open;
  }

 private:
  std::uint32_t beyond_own(std::uint32_t used) const {
    return std::max(used, peer_.own) - peer_.own;
  }

  void set_used(int lane, std::uint32_t used) {
    if (lane < peer_.lanes.data) {
      borrowed_ += std::max(beyond_own(used), peer_.reserve) -
                   std::max(beyond_own(used_[lane]), peer_.reserve);
      beyond_own_ = (beyond_own_ & ~(1U << lane)) | (used > peer_.own ? 1U : 0U) << lane;
    }
    used_[lane] = used;
  }

  LaneSet unpaused_;
  LaneSet beyond_own_ = 0;
  BufferSpec peer_;
  std::uint32_t borrowed_ = 0;              // from the shared pool, by all data lanes
  std::array<std::int64_t, 2> promised_{};  // data packets, then control packets
  PerLane<kFirstCreditTotal> sent_;
  PerLane<> used_;
};

}  // namespace weft
