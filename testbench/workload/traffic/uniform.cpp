#include "traffic/traffic.hpp"

namespace weft {
namespace {

Traffic build(Section& section, const Topology& topology, Seed /*seed*/) {
  return {{}, read_open_loop(section, topology, section.flag("include_self", false))};
}

const bool kAdded = Patterns::add("uniform", build);

}  // namespace
}  // namespace weft
