#pragma once

#include "weft/protocol/psn.hpp"
#include "weft/recovery/recovery.hpp"

namespace weft {

inline Header control_packet(Kind kind, Address destination, const NicSpec& spec) {
  return {.destination = destination,
          .source = spec.address,
          .length = wire_length(0, spec.overhead),
          .lane = static_cast<std::uint8_t>(spec.data_lanes),
          .kind = kind};
}

/// A receiver's answer to `packet`.
inline Header reply_to(const Header& packet, const Tracker::Reply& reply, const NicSpec& spec) {
  Header header = control_packet(reply.kind, packet.source, spec);
  header.payload = reply.detail;
  header.mark_echo = packet.marked;
  header.entropy = packet.entropy;
  header.connection = packet.reply_connection;
  header.reply_connection = reply.sack.value_or(packet.connection);
  header.message = packet.message;
  header.serial = reply.serial;
  header.stamp = packet.stamp;
  header.retry = packet.retry;
  return header;
}

/// The packet that a firmware's `send` command asks for.
inline Header notice(const Command& command, const NicSpec& spec) {
  Header header = control_packet(command.kind, command.peer, spec);
  header.payload = command.lane;
  header.entropy = command.entropy;
  header.connection = command.peer_connection;
  header.reply_connection = command.connection;
  header.message = command.message;
  header.serial = wrap<kSequenceBits>(command.value);
  return header;
}

/// Whether a packet for the sending side is a step of its connection. Others only tell the
/// firmware.
constexpr bool is_reply(Kind kind) {
  return kind == Kind::ack || kind == Kind::nak || kind == Kind::returned;
}

/// Tells the firmware of a packet that has come.
inline Event event_for(EventKind kind, const Header& packet) {
  return {.valid = true,
          .kind = kind,
          .lane = static_cast<std::uint8_t>(packet.kind == Kind::data ? packet.lane
                                                                      : packet.payload % kMaxLanes),
          .message = packet.message,
          .connection = packet.connection,
          .peer = packet.source,
          .peer_connection = packet.reply_connection,
          .entropy = packet.entropy,
          .value = packet.serial};
}

}  // namespace weft
