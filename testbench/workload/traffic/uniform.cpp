#include "traffic/traffic.hpp"
#include "traffic/traffic_keys.hpp"

namespace weft {
namespace {

Traffic build(Section& section, const Topology& topology, Seed /*seed*/) {
  return {{}, read_open_loop(section, topology, section.read(keys::pattern::kIncludeSelf))};
}

const bool kAdded = Patterns::add("uniform", build);

}  // namespace
}  // namespace weft
