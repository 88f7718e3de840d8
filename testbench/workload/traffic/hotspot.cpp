#include "traffic/traffic.hpp"
#include "traffic/traffic_keys.hpp"

namespace weft {
namespace {

const KeyTable kTable{"hotspot", {"scenario.traffic"}};
const TextKey kTarget{kTable, "target", Rule{"the first host"}, "The busy host."};
const NumberKey kShare{
    kTable,
    "share",
    0.25,
    {0, 1},
    "The share of each other host's packets that go to it. The rest are uniform."};

/// A share of every other host's packets goes to the target; the rest are uniform.
Traffic build(Section& section, const Topology& topology, Seed /*seed*/) {
  OpenLoop loop = read_open_loop(section, topology, section.read(keys::pattern::kIncludeSelf));
  const int target = topology.read_host(section, kTarget, topology.device(0).name);
  const double share = section.read(kShare);
  loop.destination = [target, share, uniform = loop.destination](int from, Rng& rng) {
    return from != target && rng.chance(share) ? target : uniform(from, rng);
  };
  return {{}, loop};
}

const bool kAdded = Patterns::add("hotspot", build);

}  // namespace
}  // namespace weft
