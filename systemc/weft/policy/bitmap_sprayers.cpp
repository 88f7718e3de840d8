// Paths in turn, but for those that were lately marked or trimmed: alone, or as what REPS falls
// back on. The mix is the default of Ultra Ethernet's reference simulator.

#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

std::uint16_t next_clean(PathMemory& paths, const SprayDraw& draw) {
  return static_cast<std::uint16_t>(draw.own + paths.bitmap.take(draw.entropies));
}

void penalise(PathMemory& paths, const PathReport& report) {
  const int turns = report.trimmed ? kTrimPenalty : static_cast<int>(report.marked);
  paths.bitmap.penalise(static_cast<std::uint16_t>(report.entropy - report.own), turns);
}

std::uint16_t recycle_or_next_clean(PathMemory& paths, const SprayDraw& draw) {
  return paths.reuse(paths.has_cached() ? 0 : next_clean(paths, draw));
}

void keep_or_penalise(PathMemory& paths, const PathReport& report) {
  if (report.is_clean()) paths.cache(report.entropy);
  penalise(paths, report);
}

const bool kAdded =
    Sprayers::add("bitmap", {SprayCode::bitmap, next_clean, penalise}) &&
    Sprayers::add("mixed", {SprayCode::mixed, recycle_or_next_clean, keep_or_penalise});

}  // namespace
}  // namespace weft
