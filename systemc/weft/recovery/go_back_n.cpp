// Go-back-N, as RoCE NICs do it: the receiver keeps only the next packet, and sends one NAK for a
// gap. If that NAK or the packet that it asks for is lost, only the time-out helps.

#include <algorithm>

#include "weft/recovery/reliable_tracker.hpp"

namespace weft {
namespace {

/// Go-back-N's sender: it starts again from the first packet that is missing.
class GoBackNResender final : public Resender {
 public:
  Heard hear(Ledger& ledger, const Header& reply) override {
    const std::uint32_t news = steps(ledger.base, reply.serial);
    if (news > ledger.outstanding()) return {};
    ledger.base = reply.serial;
    ledger.flight -= std::min(news, ledger.flight);
    ledger.pending = ledger.outstanding() - ledger.flight;
    if (news != 0) ledger.retries = 0;
    if (reply.kind == Kind::nak) go_back(ledger, Cause::gap);
    return {news, news != 0 || reply.kind == Kind::nak};
  }

  void time_out(Ledger& ledger) override {
    ++ledger.retries;
    go_back(ledger, Cause::timeout);
  }

  Psn take_pending(Ledger& ledger) override { return advanced(ledger.base, ledger.flight); }

 private:
  static void go_back(Ledger& ledger, Cause cause) {
    ledger.flight = 0;
    ledger.pending = ledger.outstanding();
    ledger.cause = cause;
  }
};

/// Go-back-N's receiver: it keeps packets only in order.
class GoBackNTracker final : public ReliableTracker {
 public:
  explicit GoBackNTracker(const NicSpec& spec) : ReliableTracker(spec) {}

 private:
  void reset() override { in_gap_ = false; }

  Placement place(const Header& packet, std::uint32_t offset, std::uint32_t /*left*/) override {
    if (packet.kind != Kind::data) return {};
    if (is_backward(offset)) return {Answer::ack};
    const bool was_in_gap = std::exchange(in_gap_, offset != 0);
    if (in_gap_) return {was_in_gap ? Answer::nothing : Answer::nak};
    return {.answer = Answer::if_asked, .kept = true, .advance = 1};
  }

  bool in_gap_ = false;
};

const bool kAdded =
    Recoveries::add("go-back-n", {RecoveryCode::go_back_n, make_half<Resender, GoBackNResender>,
                                  make_half<Tracker, GoBackNTracker>});

}  // namespace
}  // namespace weft
