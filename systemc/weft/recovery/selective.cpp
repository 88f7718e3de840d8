// Selective resend. Both ends keep a bitmap from the first missing packet on. An acknowledgement
// names that packet, how far beyond it its own lies, and which of the kSackBits before have come.

#include <algorithm>

#include "weft/base/ring.hpp"
#include "weft/recovery/reliable_tracker.hpp"

namespace weft {
namespace {

/// Selective repeat's sender: it resends only the packets that are missing.
class SelectiveResender final : public Resender {
 public:
  explicit SelectiveResender(const NicSpec& spec)
      : tolerance_(spec.tolerance), wait_(spec.reorder_wait) {}

  void reset() override {
    fates_ = {};
    watched_.reset();
  }

  Heard hear(Ledger& ledger, const Header& reply) override {
    cover(ledger);
    if (reply.kind == Kind::returned) return hear_trimmed(ledger, steps(ledger.base, reply.serial));

    std::uint32_t arrived = 0;
    const std::uint32_t news = steps(ledger.base, reply.serial);
    if (news <= fates_.size()) {
      for (std::uint32_t count = 0; count < news; ++count) {
        arrived += settle(ledger, 0);
        fates_.pop();
      }
      ledger.base = reply.serial;
    }
    const Psn own = newest_of(reply);
    const std::uint32_t sack = reply.payload != 0 ? 1U << kSackBits | reply.reply_connection : 0;
    for_each_bit(sack, [&](int bit) {
      arrived += settle(ledger, steps(ledger.base, own - kSackBits + bit));
    });
    if (arrived != 0) ledger.retries = 0;
    return {arrived, arrived != 0};
  }

  /// Whatever was sent before the watched packet is lost if one well after that has arrived, and
  /// it has been away for longer than a slow path would explain. This finds a lost resend too,
  /// since a watch starts only when nothing is pending.
  void find_gaps(Ledger& ledger, const Header& reply, std::uint32_t timer,
                 std::uint32_t longest_trip) override {
    if (watched_ && !is_backward(steps(*watched_ + tolerance_, newest_of(reply))) &&
        wrap<kStampBits>(timer - watched_at_) >= wait_ * longest_trip) {
      const std::uint32_t end = steps(ledger.base, *watched_);
      lose_before(ledger, is_backward(end) ? 0 : end, Cause::gap);
    }
    if (watched_ || ledger.pending != 0) return;
    watched_ = ledger.high;
    watched_at_ = timer;
  }

  void time_out(Ledger& ledger) override {
    cover(ledger);
    ++ledger.retries;
    lose_before(ledger, fates_.size(), Cause::timeout);
  }

  Psn take_pending(Ledger& ledger) override {
    std::uint32_t offset = 0;
    while (fates_[offset] != Fate::lost) ++offset;
    fates_[offset] = Fate::flying;
    return advanced(ledger.base, offset);
  }

 private:
  enum class Fate : std::uint8_t { flying, lost, arrived };

  void cover(const Ledger& ledger) {
    while (fates_.size() < ledger.outstanding()) fates_.push(Fate::flying);
  }

  /// 1 if the packet was not known to have arrived.
  std::uint32_t settle(Ledger& ledger, std::uint32_t offset) {
    if (offset >= fates_.size() || fates_[offset] == Fate::arrived) return 0;
    --(fates_[offset] == Fate::lost ? ledger.pending : ledger.flight);
    fates_[offset] = Fate::arrived;
    return 1;
  }

  void lose(Ledger& ledger, std::uint32_t offset, Cause cause) {
    if (fates_[offset] != Fate::flying) return;
    fates_[offset] = Fate::lost;
    --ledger.flight;
    ++ledger.pending;
    ledger.cause = cause;
  }

  void lose_before(Ledger& ledger, std::uint32_t end, Cause cause) {
    for (std::uint32_t offset = 0; offset < end; ++offset) lose(ledger, offset, cause);
    watched_.reset();
  }

  Heard hear_trimmed(Ledger& ledger, std::uint32_t offset) {
    if (offset >= fates_.size() || fates_[offset] != Fate::flying) return {};
    lose(ledger, offset, Cause::trim);
    watched_.reset();
    return {.is_news = true};
  }

  /// The packet that an acknowledgement answers or, if that closed a gap, the last that is in
  /// order.
  static Psn newest_of(const Header& reply) {
    return advanced(reply.serial, reply.payload != 0 ? reply.payload : ~0U);
  }

  std::uint32_t tolerance_;
  std::uint32_t wait_;
  Ring<Fate> fates_;  // from the ledger's base
  std::optional<Psn> watched_;
  std::uint32_t watched_at_ = 0;
};

/// Selective repeat's receiver: it keeps packets in any order, and a bitmap of them.
class SelectiveTracker final : public ReliableTracker {
 public:
  explicit SelectiveTracker(const NicSpec& spec) : ReliableTracker(spec), reach_(spec.reach) {}

 private:
  void reset() override { arrived_ = {}; }

  Placement place(const Header& packet, std::uint32_t offset, std::uint32_t /*left*/) override {
    if (offset >= reach_) return {Answer::ack};
    if (packet.kind != Kind::data) return {Answer::header};

    while (arrived_.size() <= offset) arrived_.push(0);
    Placement placed{.kept = std::exchange(arrived_[offset], 1) == 0,
                     .detail = static_cast<std::uint16_t>(offset),
                     .sack = sack_before(offset)};
    for (; !arrived_.empty() && arrived_.front() != 0; arrived_.pop()) ++placed.advance;
    // A sender at the end of its reach waits for a gap to close, and has nothing left to ask with.
    placed.answer = placed.kept && placed.advance <= 1 ? Answer::if_asked : Answer::ack;
    return placed;
  }

  std::uint16_t sack_before(std::uint32_t offset) const {
    std::uint16_t sack = 0;
    for (std::uint32_t back = 1; back <= std::min<std::uint32_t>(offset, kSackBits); ++back) {
      sack |= arrived_[offset - back] << (kSackBits - back);
    }
    return sack;
  }

  std::uint32_t reach_;
  Ring<std::uint8_t> arrived_;  // from the first missing packet
};

const bool kAdded =
    Recoveries::add("selective", {RecoveryCode::selective, make_half<Resender, SelectiveResender>,
                                  make_half<Tracker, SelectiveTracker>, true});

}  // namespace
}  // namespace weft
