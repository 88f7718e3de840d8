#include "topology/topology.hpp"

namespace weft {
namespace {

const KeyTable kTable{"chain", {"scenario.topology"}};
const WholeKey kLength{kTable, "length", kRequired, {2, 1024}, "The switches in the row."};

/// Switches in a row, with a host on each.
Topology build(Section& section, const Topology::Cable& cable) {
  const int length = section.read(kLength);
  const Location where = section.where();
  Topology topology;
  topology.add_numbered("H", length, Role::host, where);
  const int first = topology.add_numbered("S", length, Role::switch_, where);
  for (int place = 0; place < length; ++place) {
    topology.join(place, first + place, cable, where);
    if (place > 0) topology.join(first + place - 1, first + place, cable, where);
  }
  return topology;
}

const bool kAdded = Topologies::add("chain", build);

}  // namespace
}  // namespace weft
