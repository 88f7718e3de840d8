#include "topology/topology.hpp"
#include "weft/base/port_set.hpp"

namespace weft {
namespace {

const KeyTable kTable{"star", {"scenario.topology"}};
const WholeKey kHosts{
    kTable, "hosts", kRequired, {1, kMaxPorts}, "The hosts on the one switch, `S0`."};

Topology build(Section& section, const Topology::Cable& cable) {
  const int hosts = section.read(kHosts);
  const Location where = section.where();
  Topology topology;
  topology.add_numbered("H", hosts, Role::host, where);
  const int centre = topology.add("S0", Role::switch_, where);
  for (int host = 0; host < hosts; ++host) topology.join(host, centre, cable, where);
  return topology;
}

const bool kAdded = Topologies::add("star", build);

}  // namespace
}  // namespace weft
