#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "weft/base/integer.hpp"
#include "weft/base/time.hpp"
#include "weft/protocol/lanes.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

inline constexpr int kMaxPacketBytes = 65535;
inline constexpr int kMaxAddresses = 1 << 17;
/// What the header on the pins has room for.
inline constexpr int kMaxRtlAddresses = 1 << 16;
/// In place of the number of a damaged bit.
inline constexpr int kNoError = -1;

/// What measurement knows of a packet. No core ever sees it.
struct PacketMetadata {
  Time created{};
  Time sent{};            ///< first bit onto the sender's link
  Time held{};            ///< of the time before that, at the head of a lane with no credit
  std::uint64_t tag = 0;  ///< from host to host; it stands for the first bytes of a message
  // Spent so far. The rest of its time since `sent` is queueing.
  Time serialisation{};  ///< for enough of it to come into each switch
  Time wire{};
  Time pipeline{};
  Time credit{};
  int hops = 0;
};

using Bytes = std::vector<std::byte>;
/// The bytes of a packet that follow its header; any after those are zero. If it is null, they are
/// a pattern that is derived from the header.
using Body = std::shared_ptr<const Bytes>;

/// A packet's header, and the metadata that travels beside it.
struct Packet {
  Header header;
  [[no_unique_address]] PacketMetadata metadata;  // so that a pooled packet takes three cache lines
  bool bad = false;  ///< a damaged copy, with its tail marked. Link retry sends the packet itself
  Body body;

  bool is_live_data() const { return header.kind == Kind::data && !bad; }
};

constexpr std::uint16_t wire_length(int payload, int overhead) {
  return static_cast<std::uint16_t>(std::max(payload + overhead, kHeaderBytes));
}

constexpr bool is_last_beat(int beat, int beat_bytes, int length) {
  return (beat + 1) * beat_bytes >= length;
}

/// Whether a packet goes to a NIC's receiving side. Every other kind goes to its sending side.
constexpr bool is_for_receiver(Kind kind) { return kind == Kind::data || kind == Kind::trimmed; }

/// What a switch leaves of a data packet that it has no room for.
inline Header trimmed(Header header, int length, const Lanes& lanes) {
  header.kind = Kind::trimmed;
  header.length = static_cast<std::uint16_t>(length);
  header.lane = static_cast<std::uint8_t>(lanes.control_lane() + header.lane % lanes.per_class);
  return header;
}

/// Whether the switch has taken the packet, or its header, into its buffer.
constexpr bool is_kept(const Routed& routed) {
  return routed.dropped == Refusal::none && routed.misrouted == Misroute::none;
}

inline Fetch fetch_for(const Header& packet, std::uint16_t beat) {
  return {true, packet.reply_connection, packet.message, packet.serial, beat};
}

const char* name_of(Kind kind);

/// Names the packet in a message.
std::string to_string(const Header& header);
/// Throws a `Failure` that names the packet and goes on with `what`, in which each `{}` stands for
/// a number. Plain arguments keep the making of messages out of the callers' way.
[[noreturn, gnu::cold]] void fail_on(const Header& packet, const char* what, int first = 0,
                                     int second = 0);

}  // namespace weft
