#pragma once

#include <optional>

#include "weft/cycle/core.hpp"

namespace weft {

/// What crossed one port, in both directions, at one edge.
struct PortActivity {
  struct Side {
    bool is_offered = false;
    bool is_taken = false;
    bool is_first = false;
    bool is_last = false;
  };

  Side in;
  Side out;
  std::optional<PacketHandle> delivered;
};

}  // namespace weft
