#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "weft/policy/path_bitmap.hpp"

namespace weft {

/// What a sprayer may remember of one connection's paths: a ring that caches the entropies
/// of packets that arrived well, and a bitmap.
struct PathMemory {
  std::array<std::uint16_t, kCachedEntropies> cached{};
  std::uint32_t mean_trip = 0;  ///< cycles; 0 until the first acknowledgement
  std::uint16_t frozen = 0;     ///< packets that are still to try no new path
  std::uint8_t oldest = 0;
  std::uint8_t count = 0;    ///< not yet followed
  std::uint8_t stocked = 0;  ///< slots ever filled
  std::uint8_t freezes = 0;
  std::uint8_t since_probe = 0;
  bool heard = false;  ///< since the last time-out
  PathBitmap bitmap;

  bool has_cached() const { return count != 0 || (frozen != 0 && stocked != 0); }

  /// Over the oldest, if the ring is full.
  void cache(std::uint16_t entropy) {
    cached[(oldest + count) % kCachedEntropies] = entropy;
    if (count == kCachedEntropies) oldest = (oldest + 1) % kCachedEntropies;
    count = std::min<std::uint8_t>(count + 1, kCachedEntropies);
    stocked = std::min<std::uint8_t>(stocked + 1, kCachedEntropies);
  }

  /// The oldest cached entropy. With none left: `fresh` or, while frozen, a used one.
  std::uint16_t reuse(std::uint16_t fresh) {
    std::uint16_t entropy = fresh;
    if (count != 0) {
      entropy = cached[oldest];
      oldest = (oldest + 1) % kCachedEntropies;
      --count;
    } else if (has_cached()) {
      entropy = cached[frozen % kCachedEntropies < stocked ? frozen % kCachedEntropies : 0];
    }
    if (frozen != 0) --frozen;
    return entropy;
  }

  /// A path may have failed. If not even the cached ones have worked since last time, try others.
  void time_out() {
    if (!heard) {
      frozen = 0;
    } else if (frozen == 0) {
      frozen = static_cast<std::uint16_t>(kFrozenPackets << freezes);
      freezes = std::min<std::uint8_t>(freezes + 1, kMaxFreezes);
    }
    heard = false;
  }
};

}  // namespace weft
