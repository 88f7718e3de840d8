#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <string>

#include "pins/beat_bits.hpp"
#include "weft/cycle/core.hpp"

namespace weft {

/// A packet that has gone into a switch.
struct Expected {
  std::string name;
  int input = 0;
  std::uint64_t outputs = 0;  ///< a bit for each that it may leave by
  int lane = 0;
  Bytes bytes;
  bool is_bad = false;
  PacketHandle handle = 0;
  // The scoreboard's own.
  std::int64_t number = 0;
  Cycle entered = 0;
  Cycle entered_in_free_cycles = 0;
  Cycle left = 0;
  int left_by = -1;

  bool may_leave_by(int output) const { return ((outputs >> output) & 1U) != 0; }
  bool has_at(std::size_t offset, std::span<const std::byte> part) const {
    return offset + part.size() <= bytes.size() &&
           std::ranges::equal(part, std::span(bytes).subspan(offset, part.size()));
  }
  /// "packet 3 (64 B, in by port 1 at cycle 12)"
  std::string text() const;
  /// "port 2", or "ports 2, 3"
  std::string way_out() const;
};

/// What a scoreboard knows of every packet, each list with its oldest first.
struct PacketHistory {
  std::list<Expected> inside;
  std::list<Expected> gone;   ///< the latest only
  std::list<Expected> wiped;  ///< by the last reset
};

// These say in a designer's words what has most likely gone wrong.

/// A packet's first bytes are those of none that is inside.
std::string explain_stranger(const PacketHistory& history, std::span<const std::byte> beat);
/// A beat is not what the packet has from `offset` on, or does not end where it does.
std::string explain_damage(const PacketHistory& history, const Expected& packet, std::size_t offset,
                           std::span<const std::byte> beat, bool is_last);
/// What its outputs have done while a packet has waited.
std::string explain_wait(const PacketHistory& history, const Expected& packet);

}  // namespace weft
