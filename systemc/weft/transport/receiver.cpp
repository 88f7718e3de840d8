#include "weft/transport/receiver.hpp"

namespace weft {

Receiver::Outcome Receiver::accept(const Header& packet) {
  // A message of one packet needs no state, so it may name any connection.
  Message alone;
  const bool is_alone = packet.opens && packet.closes;
  if (!is_alone && packet.connection >= messages_.size()) messages_.resize(packet.connection + 1);
  Message& message = is_alone ? alone : messages_[packet.connection];

  ++message.packets;
  message.bytes += packet.payload;
  if (packet.opens) message.span -= packet.serial;
  if (packet.closes) message.span += packet.serial + 1;
  message.opened |= packet.opens;
  message.closed |= packet.closes;
  const bool whole =
      message.opened && message.closed && wrap<kSequenceBits>(message.packets - message.span) == 0;

  Outcome outcome;
  if (spec_.window != 0 && (packet.ack_request || packet.marked || whole)) {
    outcome.ack = acknowledgement(packet, message.packets);
  }
  if (whole) {
    outcome.received = {.valid = true,
                        .source = packet.source,
                        .connection = packet.connection,
                        .bytes = message.bytes};
    message = {};
  }
  return outcome;
}

Header Receiver::acknowledgement(const Header& packet, std::uint32_t packets) const {
  return {.destination = packet.source,
          .source = static_cast<std::uint16_t>(spec_.address),
          .length = wire_length(0, spec_.overhead),
          .lane = static_cast<std::uint8_t>(spec_.lanes().ack_lane()),
          .kind = Kind::ack,
          .mark_echo = packet.marked,
          .entropy = packet.entropy,
          .connection = packet.reply_connection,
          .reply_connection = packet.connection,
          .message = packet.message,
          .serial = wrap<kSequenceBits>(packets),
          .stamp = packet.stamp};
}

}  // namespace weft
