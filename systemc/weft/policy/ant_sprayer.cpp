// Feedback-driven spraying: an acknowledged packet's entropy is cached for a later one, unless
// its path was slower than the connection's others. See docs/nic.md.

#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

std::uint16_t choose_entropy(PathMemory& paths, const SprayDraw& draw) {
  return paths.reuse(draw.fresh);
}

/// With no probes, a path that came back would never be found. Their gaps are drawn from the
/// entropy, since a fixed gap could match the packets in flight, and always replace the same one.
bool yields_to_probe(PathMemory& paths, std::uint16_t entropy, bool may_yield) {
  const bool is_due = paths.since_probe == kAntProbeGap - 1;
  if (!is_due) ++paths.since_probe;
  if (is_due && may_yield) paths.since_probe = entropy % kAntProbeGap;
  return is_due && may_yield;
}

void learn_from(PathMemory& paths, const PathReport& report) {
  if (report.trimmed) return;
  const std::uint32_t trip = report.trip;
  const std::uint32_t mean = paths.mean_trip == 0 ? trip : paths.mean_trip;
  paths.mean_trip = mean - mean / 16 + trip / 16;
  // A mark alone says little when every path has a queue; it lowers the bar for delay.
  const bool slow = trip > mean + mean / (report.marked ? 4 : 2);
  // Probes never replace a path that is quicker than the mean, so they even the queues out.
  const bool probes = yields_to_probe(paths, report.entropy, paths.mean_trip >= mean);
  if (!slow && !probes) paths.cache(report.entropy);
}

// A round trip must be able to grow by half, and the window last, before a path counts as slow.
const bool kAdded = Sprayers::add("ant", {.code = SprayCode::ant,
                                          .choose = choose_entropy,
                                          .learn = learn_from,
                                          .window = 2,
                                          .needs_every_ack = true});

}  // namespace
}  // namespace weft
