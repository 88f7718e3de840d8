// Nothing is sent twice, so both ends need only count.

#include "weft/recovery/recovery.hpp"

namespace weft {
namespace {

/// A sender with no recovery: it only counts what is acknowledged.
class CountingResender final : public Resender {
 public:
  Heard hear(Ledger& ledger, const Header& reply) override {
    const std::uint32_t news = steps(ledger.base, reply.serial);
    if (news > ledger.flight) return {};  // it was overtaken
    ledger.base = reply.serial;
    ledger.flight -= news;
    return {news, news != 0};
  }
};

/// A receiver with no recovery. A message is whole when its two ends have come and the count equals
/// the distance between them.
class CountingTracker final : public Tracker {
 public:
  Outcome accept(const Header& packet) override {
    if (packet.kind != Kind::data) return {};
    // A message of one packet needs no state, so it may name any connection.
    Message alone;
    Message& message = packet.opens && packet.closes ? alone : message_;
    ++message.packets;
    message.bytes += packet.payload;
    if (packet.opens) message.span -= packet.serial;
    if (packet.closes) message.span += packet.serial + 1;
    message.opened |= packet.opens;
    message.closed |= packet.closes;
    const bool whole =
        message.opened && message.closed && steps(message.span, message.packets) == 0;

    Outcome outcome{.kept = true};
    if (packet.ack_request || packet.marked || whole) {
      outcome.reply = Reply{Kind::ack, advanced(kFirstPsn, message.packets)};
    }
    if (whole) outcome.whole = std::exchange(message, {}).bytes;
    return outcome;
  }

 private:
  struct Message {
    std::uint64_t bytes = 0;
    std::uint32_t packets = 0;
    std::uint32_t span = 0;  // last serial + 1 - first serial, once both have come
    bool opened = false;
    bool closed = false;
  };

  Message message_;
};

const bool kAdded =
    Recoveries::add("none", {RecoveryCode::none, make_half<Resender, CountingResender>,
                             make_half<Tracker, CountingTracker>});

}  // namespace
}  // namespace weft
