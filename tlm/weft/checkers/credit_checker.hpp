#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "weft/base/per_lane.hpp"
#include "weft/base/port_set.hpp"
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
    CreditChecker checker(buffer);
    for (int lane = 0; lane < buffer.lanes.count(); ++lane) {
      checker.set_usage(lane, usage[lane]);
      if (checker.is_overdrawn(lane)) return false;
    }
    return true;
  }

  /// False if the packet overdraws.
  bool spend(int lane, std::uint32_t length) {
    if (lane >= peer_.lanes.count()) return false;
    set_usage(lane, usage_[lane] + peer_.cells_of(length));
    return !is_overdrawn(lane);
  }

  /// False if the receiver frees what it never had.
  bool refund(const Credit& credit) {
    if (credit.lane >= peer_.lanes.count()) return false;
    const std::uint32_t freed = wrap<kCreditBits>(credit.total - heard_[credit.lane]);
    if (freed > usage_[credit.lane]) return false;
    heard_[credit.lane] = credit.total;
    set_usage(credit.lane, usage_[credit.lane] - freed);
    return true;
  }

  /// The data lanes on which a largest packet would overdraw.
  LaneSet closed_lanes() const {
    LaneSet closed = 0;
    if (borrowed_ + peer_.reserve <= peer_.shared) return closed;
    for_each_bit(nearly_borrowing_, [&](int lane) {
      const std::uint32_t more = borrowed(usage_[lane] + peer_.reserve) - borrowed(usage_[lane]);
      if (borrowed_ + more > peer_.shared) closed |= 1U << lane;
    });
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
  bool is_overdrawn(int lane) const {
    return lane < peer_.lanes.data ? borrowed_ > peer_.shared : usage_[lane] > peer_.control;
  }
  std::uint32_t borrowed(std::uint32_t cells) const {
    return std::max(cells, peer_.reserve + peer_.own) - (peer_.reserve + peer_.own);
  }
  void set_usage(int lane, std::uint32_t cells) {
    const std::uint32_t before = std::exchange(usage_[lane], cells);
    if (lane >= peer_.lanes.data) return;
    borrowed_ += borrowed(cells) - borrowed(before);
    nearly_borrowing_ &= ~(1U << lane);
    nearly_borrowing_ |= (cells > peer_.own ? 1U : 0U) << lane;
  }

  BufferSpec peer_;
  std::uint32_t borrowed_ = 0;    // from the shared cells, by all data lanes
  LaneSet nearly_borrowing_ = 0;  // data lanes on which a largest packet would borrow
  Usage usage_;
  PerLane<kFirstCreditTotal> heard_;
};

}  // namespace weft
