#pragma once

#include <cstddef>
#include <vector>

#include "pins/pin.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {

using Bytes = std::vector<std::byte>;

/// One beat of a packet: its header, if it is the first, and the pattern that follows from that.
inline void expand_beat(const Header& header, int index, int beat_bytes, Pin bits) {
  const std::span<std::byte> bytes = bits.bytes();
  const auto first_word = static_cast<std::uint32_t>(index * beat_bytes / 4);
  for (std::size_t word = 0; word < bytes.size() / 4; ++word) {
    const std::uint32_t value = payload_word(header, first_word + word);
    std::memcpy(&bytes[4 * word], &value, 4);
  }
  std::ranges::fill(bytes.subspan(beat_bytes), std::byte{});
  if (index == 0) bits.write(header);
}

/// All the bytes of a packet that comes in beats of that size.
inline Bytes expand_packet(const Header& header, int beat_bytes) {
  Bytes packet;
  Bytes beat(4 * divide_up(beat_bytes, 4));
  for (int index = 0; std::ssize(packet) < header.length; ++index) {
    expand_beat(header, index, beat_bytes, Pin(beat));
    packet.insert(packet.end(), beat.begin(), beat.begin() + beat_bytes);
  }
  packet.resize(header.length);
  return packet;
}

}  // namespace weft
