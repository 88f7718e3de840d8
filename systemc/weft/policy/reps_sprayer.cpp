// REPS: an entropy that comes back unmarked is used again.

#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

std::uint16_t recycle(PathMemory& paths, const SprayDraw& draw) { return paths.reuse(draw.fresh); }

void keep_unmarked(PathMemory& paths, const PathReport& report) {
  if (report.is_clean()) paths.cache(report.entropy);
}

const bool kAdded = Sprayers::add("reps", {SprayCode::reps, recycle, keep_unmarked});

}  // namespace
}  // namespace weft
