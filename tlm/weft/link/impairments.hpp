#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "weft/base/random.hpp"
#include "weft/link/incidents.hpp"
#include "weft/link/wire.hpp"

namespace weft {

/// What one direction of a link does to the packets that cross it.
class Impairments {
 public:
  struct Harm {
    Reason reason;
    int bit = 0;  ///< the first that is wrong
  };

  explicit Impairments(Seed seed = Seed()) : seed_(seed) {}

  /// What happens to a packet that leaves its sender at `start`, if anything does.
  std::optional<Harm> strike(const LinkSpec& link, const Transmission& packet, Time start) {
    if (link.is_sound()) return std::nullopt;
    const double chance = draw();
    if (link.is_cut(start, packet.tail)) return Harm{Reason::link_down};
    if (chance < link.loss) return Harm{Reason::link_loss};
    if (link.bit_error_rate == 0) return std::nullopt;
    // Bits fail independently, so the run of good ones is geometric.
    const double good_bits = std::log1p(-draw()) / std::log1p(-link.bit_error_rate);
    if (good_bits >= 8.0 * link.padded(packet.packet.header.length)) return std::nullopt;
    return Harm{Reason::bit_error, static_cast<int>(good_bits)};
  }

 private:
  double draw() { return static_cast<double>((seed_ / draws_++).value() >> 11) * 0x1p-53; }

  Seed seed_;
  std::uint64_t draws_ = 0;
};

}  // namespace weft
