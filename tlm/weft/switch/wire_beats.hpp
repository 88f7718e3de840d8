#pragma once

#include <algorithm>

#include "weft/base/rate.hpp"
#include "weft/base/time_grid.hpp"

namespace weft {

/// When a wire takes the beats of one packet from an output's staging. It takes one a cycle at the
/// most, and none before the last clock edge but one ahead of the beat's first byte.
struct WireBeats {
  Time first_at;
  Time start;  ///< of its first bit
  Rate rate;

  /// The cycle after it has taken so many.
  Time after(int beats, int beat_bytes, const TimeGrid& edges) const {
    const Time due = start + rate.time_of(std::int64_t{beats - 1} * beat_bytes);
    return first_at + std::max<std::int64_t>(beats, edges.steps_in(due - first_at)) * edges.step();
  }

  /// The soonest for the first beat of the next packet. This one is on the wire until `end`.
  Time after_all(int beats, int beat_bytes, Time end, const TimeGrid& edges) const {
    return std::max(after(beats, beat_bytes, edges),
                    first_at + edges.floor(end - first_at) - edges.step());
  }
};

}  // namespace weft
