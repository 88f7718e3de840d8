#pragma once

#include <cstdint>

namespace weft {

__extension__ using Wide = unsigned __int128;

template <class Integer>
constexpr Integer divide_up(Integer count, Integer unit) {
  return (count + unit - 1) / unit;
}

/// The value that a counter of `Bits` bits would hold.
template <int Bits>
constexpr std::uint32_t wrap(std::uint32_t value) {
  return value & ((1U << Bits) - 1);
}

}  // namespace weft
