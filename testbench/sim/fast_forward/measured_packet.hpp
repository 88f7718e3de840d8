#pragma once

#include "weft/base/time.hpp"

namespace weft {

/// A packet that has arrived, as fast-forward's meters see it.
struct MeasuredPacket {
  int bytes;
  Time latency;
  bool met_congestion;  ///< it was marked or resent
  bool queue_matters;   ///< a long one would slow its sender, or other streams
};

}  // namespace weft
