#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <string>

#include "pins/pin.hpp"
#include "weft/base/random.hpp"
#include "weft/protocol/difference.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {

/// The 32-bit word at `index` of the packet's bits, where the header does not cover it.
inline std::uint32_t payload_word(const Header& header, std::uint32_t index) {
  const std::uint32_t sender =
      static_cast<std::uint32_t>(header.source) << 16 | header.reply_connection;
  return xorshift(sender + header.serial + index);
}

/// One beat of a packet: its header, if it is the first, and its body or else the header's pattern.
inline void expand_beat(const Header& header, const Body& body, int index, int beat_bytes,
                        Pin bits) {
  const std::span<std::byte> bytes = bits.bytes();
  const auto first_word = static_cast<std::uint32_t>(index * beat_bytes / 4);
  for (std::size_t word = 0; !body && word < bytes.size() / 4; ++word) {
    const std::uint32_t value = payload_word(header, first_word + word);
    std::memcpy(&bytes[4 * word], &value, 4);
  }
  for (int byte = 0; body && byte < beat_bytes; ++byte) {
    const int at = index * beat_bytes + byte - kHeaderBytes;
    bytes[byte] = at >= 0 && at < std::ssize(*body) ? (*body)[at] : std::byte{};
  }
  std::ranges::fill(bytes.subspan(beat_bytes), std::byte{});
  if (index == 0) bits.write(header);
}

/// All the bytes of a packet that comes in beats of that size.
inline Bytes expand_packet(const Header& header, const Body& body, int beat_bytes) {
  Bytes packet;
  Bytes beat(4 * divide_up(beat_bytes, 4));
  for (int index = 0; std::ssize(packet) < header.length; ++index) {
    expand_beat(header, body, index, beat_bytes, Pin(beat));
    packet.insert(packet.end(), beat.begin(), beat.begin() + beat_bytes);
  }
  packet.resize(header.length);
  return packet;
}

/// Of two equally long spans, which are bytes `first` on of a field.
inline std::optional<Difference> first_wrong_byte(const char* field, int first,
                                                  std::span<const std::byte> expected,
                                                  std::span<const std::byte> found) {
  if (std::memcmp(expected.data(), found.data(), expected.size()) == 0) return std::nullopt;
  const auto [right, wrong] = std::ranges::mismatch(expected, found);
  return Difference{fmt::format("{}[{}]", field, first + (right - expected.begin())),
                    std::to_integer<std::uint64_t>(*right), std::to_integer<std::uint64_t>(*wrong)};
}

}  // namespace weft
