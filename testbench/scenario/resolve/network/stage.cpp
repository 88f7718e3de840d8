#include "resolve/network/stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "keys/scenario_keys.hpp"
#include "resolve/presets.hpp"
#include "topology/topology_file.hpp"
#include "topology/topology_keys.hpp"

namespace weft {
namespace {

void read_links_and_topology(Section& root, Network& plan) {
  Section& link = root.section(keys::scenario::kLink);
  Topology::Cable cable{{}, &link};
  cable.spec.rate = link.read(keys::link::kRate);
  cable.spec.delay = link.read(keys::link::kDelay);
  cable.spec.loss = link.read(keys::link::kLoss);
  cable.spec.bit_error_rate = link.read(keys::link::kBitErrorRate);
  plan.serdes_rate = link.read(keys::link::kSerdesRate);

  Section& section = root.section(keys::scenario::kTopology);
  Topology& topology = plan.topology;
  topology = section.has(keys::topology::kFile)
                 ? read_topology_file(section, link, cable)
                 : Topologies::get(section.read(keys::topology::kKind))(section, cable);
  section.refuse_unknown_keys();
}

}  // namespace

Network resolve_network(Section& root) {
  Network plan{read_seed(root)};
  read_presets(root);
  read_links_and_topology(root, plan);
  read_faults(root, plan);
  plan.routes = plan.tables_without({});
  if (!root.has(keys::scenario::kTraffic)) return plan;
  plan.traffic =
      read_traffic(root.section(keys::scenario::kTraffic), plan.topology, plan.seed / "traffic");
  if (!plan.traffic.unusable_links.empty()) plan.routes = plan.tables_without({});
  return plan;
}

Seed read_seed(Section& root) { return Seed(root.read(keys::scenario::kSeed)); }

}  // namespace weft
