#pragma once

#include <cstdint>

#include "weft/base/per_lane.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/buffer_spec.hpp"

namespace weft {

/// The rule of credit, from what crosses one link: the cells that a sender has spent and not yet
/// heard to be free must fit the buffer that it was offered. It shares no code with CreditCounter.
class CreditChecker {
 public:
  using Usage = PerLane<>;  ///< cells, by lane

  explicit CreditChecker(const BufferSpec& peer) : peer_(peer) {}

  static bool fits(const BufferSpec& buffer, const Usage& usage) {
    const std::uint32_t reserved = buffer.reserve + buffer.own;
    std::uint32_t claimed = 0;
    for (int lane = 0; lane < buffer.lanes.data; ++lane)
      claimed += usage[lane] > reserved ? usage[lane] : reserved;
    for (int lane = buffer.lanes.data; lane < buffer.lanes.count(); ++lane) {
      if (usage[lane] > buffer.control) return false;
    }
    return claimed <= buffer.lanes.data * reserved + buffer.shared;
  }

  /// False if the packet overdraws.
  bool spend(int lane, std::uint32_t length) {
    if (lane >= peer_.lanes.count()) return false;
    usage_[lane] += peer_.cells_of(length);
    return fits(peer_, usage_);
  }

  /// False if the receiver frees what it never had.
  bool refund(const Credit& credit) {
    if (credit.lane >= peer_.lanes.count()) return false;
    const std::uint32_t freed = wrap<kCreditBits>(credit.total - heard_[credit.lane]);
    if (freed > usage_[credit.lane]) return false;
    heard_[credit.lane] = credit.total;
    usage_[credit.lane] -= freed;
    return true;
  }

  /// The data lanes on which a largest packet would overdraw.
  LaneSet closed_lanes() const {
    const std::uint32_t reserved = peer_.reserve + peer_.own;
    const auto borrowed = [&](std::uint32_t cells) {
      return cells > reserved ? cells - reserved : 0;
    };
    std::uint32_t all = 0;
    for (int lane = 0; lane < peer_.lanes.data; ++lane) all += borrowed(usage_[lane]);
    LaneSet closed = 0;
    for (int lane = 0; lane < peer_.lanes.data && all + peer_.reserve > peer_.shared; ++lane) {
      if (all - borrowed(usage_[lane]) + borrowed(usage_[lane] + peer_.reserve) > peer_.shared)
        closed |= 1U << lane;
    }
    return closed;
  }

  std::uint32_t outstanding() const {
    std::uint32_t cells = 0;
    for (int lane = 0; lane < peer_.lanes.count(); ++lane) cells += usage_[lane];
    return cells;
  }
  std::uint32_t heard(int lane) const { return heard_[lane]; }
  const BufferSpec& peer() const { return peer_; }

 private:
  BufferSpec peer_;
  Usage usage_;
  PerLane<kFirstCreditTotal> heard_;
};

}  // namespace weft
