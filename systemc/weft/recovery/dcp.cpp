// DCP. A trimmed header comes back and that packet alone is sent again, so no packet arrives twice
// and the receiver need only count. A post is cut into parts, DCP's messages, with a counter each.
// What no header reports, the time-out covers: the oldest part is sent again whole, under a higher
// retry number that restarts its counter.

#include <algorithm>
#include <array>

#include "weft/base/ring.hpp"
#include "weft/recovery/reliable_tracker.hpp"

namespace weft {
namespace {

/// DCP's sender: it resends the packets whose trimmed headers come back.
class DcpResender final : public Resender {
 public:
  explicit DcpResender(const NicSpec& spec) : part_(spec.reach / kDcpCounters) {}

  void reset() override {
    returned_ = {};
    retry_next_ = retry_end_ = 0;
    arrivals_ = 0;
  }

  Heard hear(Ledger& ledger, const Header& reply) override {
    // Each reply has the receiver's count of packets and headers, which opens the window.
    const auto news = static_cast<std::uint32_t>(
        std::max<int>(static_cast<std::int16_t>(reply.payload - arrivals_), 0));
    arrivals_ += news;
    ledger.flight -= std::min(news, ledger.flight);

    const std::uint32_t offset = steps(ledger.base, reply.serial);
    if (reply.kind == Kind::returned) {
      const bool counts =
          offset < ledger.outstanding() && reply.retry == retry_of(ledger, reply.serial);
      if (counts) returned_.push(reply.serial);
      update(ledger);
      return {news != 0 ? news - 1 : 0, news != 0 || counts};
    }
    const bool advances = offset != 0 && offset <= ledger.outstanding();
    if (advances) {
      ledger.base = reply.serial;
      ledger.retries = 0;
      retry_next_ = retry_end_ = 0;
    }
    update(ledger);
    return {news, news != 0 || advances};
  }

  void time_out(Ledger& ledger) override {
    ledger.flight = 0;
    // Under a new retry number, a packet that is pending now would be counted twice.
    if (ledger.pending != 0) return;
    ++ledger.retries;
    retry_next_ = 0;
    retry_end_ = std::min(part_, ledger.outstanding());
    update(ledger);
  }

  Psn take_pending(Ledger& ledger) override {
    ledger.cause = retry_next_ != retry_end_ ? Cause::timeout : Cause::trim;
    if (retry_next_ != retry_end_) return advanced(ledger.base, retry_next_++);
    const Psn serial = returned_.front();
    returned_.pop();
    return serial;
  }

  std::uint8_t retry_of(const Ledger& ledger, Psn serial) const override {
    return steps(ledger.base, serial) < part_ ? ledger.retries : 0;
  }

 private:
  void update(Ledger& ledger) const {
    ledger.pending = retry_end_ - retry_next_ + returned_.size();
  }

  std::uint32_t part_;  // packets
  Ring<Psn> returned_;
  std::uint32_t retry_next_ = 0;  // these two are from the ledger's base
  std::uint32_t retry_end_ = 0;
  std::uint16_t arrivals_ = 0;
};

/// DCP's receiver: it counts a message's packets, and keeps no bitmap.
class DcpTracker final : public ReliableTracker {
 public:
  explicit DcpTracker(const NicSpec& spec)
      : ReliableTracker(spec), part_(spec.reach / kDcpCounters) {}

 private:
  void reset() override {
    counts_ = {};
    retry_ = 0;
    arrivals_ = 0;
  }

  Placement place(const Header& packet, std::uint32_t offset, std::uint32_t left) override {
    Placement placed{.answer = Answer::ack, .detail = ++arrivals_};
    const std::uint32_t part = offset / part_;
    if (part >= kDcpCounters || (part == 0 && packet.retry < retry_)) return placed;
    if (packet.kind != Kind::data) return {.answer = Answer::header, .detail = arrivals_};

    if (part == 0 && packet.retry > retry_) {
      retry_ = packet.retry;
      counts_[0] = 0;
    }
    ++counts_[part];
    placed.kept = true;
    while (counts_[0] != 0 && counts_[0] == std::min(part_, left - placed.advance)) {
      placed.advance += counts_[0];
      std::shift_left(counts_.begin(), counts_.end(), 1);
      counts_.back() = 0;
      retry_ = 0;
    }
    if (placed.advance == 0) placed.answer = Answer::if_asked;
    return placed;
  }

  std::uint32_t part_;
  std::array<std::uint16_t, kDcpCounters> counts_{};  // from the oldest part that is not whole
  std::uint8_t retry_ = 0;                            // of that part
  std::uint16_t arrivals_ = 0;
};

const bool kAdded = Recoveries::add("dcp", {RecoveryCode::dcp, make_half<Resender, DcpResender>,
                                            make_half<Tracker, DcpTracker>, true});

}  // namespace
}  // namespace weft
