#include "traffic/traffic.hpp"

namespace weft {
namespace {

/// A share of every other host's packets goes to the target; the rest are uniform.
Traffic build(Section& section, const Topology& topology, Seed /*seed*/) {
  OpenLoop loop = read_open_loop(section, topology, section.flag("include_self", false));
  const int target = topology.read_host(section, "target", topology.device(0).name);
  const double share = section.number("share", 0.25, {0, 1});
  loop.destination = [target, share, uniform = loop.destination](int from, Rng& rng) {
    return from != target && rng.chance(share) ? target : uniform(from, rng);
  };
  return {{}, loop};
}

const bool kAdded = Patterns::add("hotspot", build);

}  // namespace
}  // namespace weft
