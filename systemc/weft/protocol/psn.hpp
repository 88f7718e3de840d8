#pragma once

#include <cstdint>

#include "weft/base/integer.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// A packet's number. Only its low kSequenceBits count.
using Psn = std::uint32_t;

constexpr Psn advanced(Psn serial, std::uint32_t steps) {
  return wrap<kSequenceBits>(serial + steps);
}

/// The steps forward from one to the other.
constexpr std::uint32_t steps(Psn from, Psn to) { return wrap<kSequenceBits>(to - from); }

/// Whether so many steps forward are really some steps back.
constexpr bool is_backward(std::uint32_t count) { return count >> (kSequenceBits - 1) != 0; }

/// Message numbers rise by less than 128 from one use of a connection to the next.
constexpr bool is_later_message(std::uint8_t message, std::uint8_t than) {
  return static_cast<std::int8_t>(message - than) > 0;
}

}  // namespace weft
