#pragma once

#include <cstdint>

#include "weft/base/integer.hpp"

namespace weft {

/// A bit for each virtual lane.
using LaneSet = std::uint32_t;

/// Data lanes are numbered from 0; acknowledgements, if there are any, take the next.
struct Lanes {
  int data = 1;
  bool acknowledgements = false;

  int count() const { return data + (acknowledgements ? 1 : 0); }
  int ack_lane() const { return data; }
  LaneSet all() const { return (1U << count()) - 1; }
  LaneSet control() const { return acknowledgements ? 1U << ack_lane() : 0; }
  bool operator==(const Lanes&) const = default;
};

/// What an input offers the sender at the far end of its link. Sizes are in credit cells.
struct BufferSpec {
  Lanes lanes;
  std::uint32_t cell_bytes = 64;
  std::uint32_t reserve = 1;  ///< of each data lane: one largest packet
  std::uint32_t shared = 0;   ///< among the data lanes, above their reserves
  std::uint32_t control = 0;  ///< the acknowledgement lane's own
  std::uint32_t control_packet = 0;

  std::uint32_t cells_of(std::uint32_t length) const { return divide_up(length, cell_bytes); }
  std::uint32_t cells() const { return lanes.data * reserve + shared + control; }
};

}  // namespace weft
