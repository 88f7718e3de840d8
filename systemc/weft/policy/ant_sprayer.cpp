// Feedback-driven spraying: an acknowledged packet leaves a trail for the next to follow, unless
// its path was slower than the connection's others. See docs/nic.md.

#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

constexpr std::uint32_t kScoutOneIn = 64;

std::uint16_t follow_trail(PathMemory& paths, const SprayDraw& draw) {
  if (paths.count == 0) return draw.fresh;
  const std::uint16_t trail = paths.trails[paths.oldest];
  paths.oldest = (paths.oldest + 1) % kAntTrails;
  --paths.count;
  return draw.random % kScoutOneIn == 0 ? draw.fresh : trail;
}

void lay_trail(PathMemory& paths, const Header& ack, std::uint32_t trip) {
  const std::uint32_t mean = paths.mean_trip == 0 ? trip : paths.mean_trip;
  // A mark alone says little when every path has a queue; it lowers the bar for delay.
  const bool slow = trip > (ack.mark_echo ? mean : mean + mean / 2);
  paths.mean_trip = mean - mean / 8 + trip / 8;
  if (!slow) paths.proven = ack.entropy;
  if (paths.count == kAntTrails) return;
  paths.trails[(paths.oldest + paths.count) % kAntTrails] = paths.proven;
  ++paths.count;
}

const bool kAdded = Sprayers::add("ant", {SprayCode::ant, follow_trail, lay_trail});

}  // namespace
}  // namespace weft
