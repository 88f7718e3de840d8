#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "weft/cycle/core.hpp"

namespace weft {

/// A packet inside a switch's core, and how far its beats have got.
struct StoredPacket {
  Header header;
  Routed routed;
  PacketHandle handle = 0;
  std::uint32_t speed = 0;    ///< Mb/s at which it comes
  std::uint16_t beats = 0;    ///< 0 until the last has been admitted
  std::uint16_t written = 0;  ///< beats that have been admitted
  std::uint16_t sent = 0;
  std::uint8_t recent = 0;  ///< bit i: a beat was admitted i cycles before the latest
  Tail tail = Tail::good;
  Cycle written_at = 0;           ///< its latest beat
  Cycle first_out_at = kNoCycle;  ///< when its first beat can be on the link's pins

  void write(int beat, Cycle now) {
    recent = static_cast<std::uint8_t>(recent << std::min<Cycle>(now - written_at, 8) | 1);
    written = static_cast<std::uint16_t>(beat + 1);
    written_at = now;
  }

  /// When its next beat can be on the link's pins; kNoCycle if that has yet to come. It is no
  /// sooner than `lag` after its admission.
  Cycle next_beat_at(Cycle lag) const {
    const int later = written - 1 - sent;
    if (later < 0) return kNoCycle;
    const Cycle in_turn = first_out_at + sent;
    unsigned as_early = recent;
    for (int beat = 0; beat < later && as_early != 0; ++beat) as_early &= as_early - 1;
    if (as_early == 0) return in_turn;
    return std::max(in_turn, written_at - std::countr_zero(as_early) + lag);
  }
};

}  // namespace weft
