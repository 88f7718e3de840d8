#pragma once

#include <array>
#include <cstdint>

#include "weft/base/registry.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// What a sprayer may remember of one connection's paths.
struct PathMemory {
  std::array<std::uint16_t, kAntTrails> trails{};
  std::uint32_t mean_trip = 0;  ///< cycles; 0 until the first acknowledgement
  std::uint8_t oldest = 0;
  std::uint8_t count = 0;
};

/// What a sprayer can choose from, for one packet.
struct SprayDraw {
  std::uint16_t own;    ///< the connection's entropy
  std::uint16_t fresh;  ///< a random one of those allowed
};

/// Gives each packet the entropy that switches hash into a path.
struct Sprayer {
  SprayCode code;  ///< selects its twin in the RTL
  std::uint16_t (*choose)(PathMemory& paths, const SprayDraw& draw);
  /// Null if it needs no acknowledgements. `trip` is the round trip in cycles.
  void (*learn)(PathMemory& paths, const Header& ack, std::uint32_t trip) = nullptr;

  bool keeps_order() const { return code == SprayCode::none; }
};

using Sprayers = Registry<Sprayer>;

}  // namespace weft
