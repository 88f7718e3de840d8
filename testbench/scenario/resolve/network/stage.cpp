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
  cable.serdes_rate = link.read(keys::link::kSerdesRate);

  Section& section = root.section(keys::scenario::kTopology);
  Topology& topology = plan.topology;
  topology = section.has(keys::topology::kFile)
                 ? read_topology_file(section, link, cable)
                 : Topologies::get(section.read(keys::topology::kKind))(section, cable);
  section.refuse_unknown_keys();
}

void read_library(Section& root, Network& plan) {
  const std::optional<Software> software = read_software(root, keys::scenario::kSoftware);
  bool is_used = false;
  for (Job& job : plan.traffic.workload.jobs) {
    if (job.uses_library) job.software = software;
    if (job.software && job.adapt_to_software) job.adapt_to_software(job);
    is_used |= job.uses_library;
  }
  if (!is_used) root.ignore(keys::scenario::kSoftware, "no job calls a collective library");
}

}  // namespace

Network resolve_network(Section& root) {
  Network plan{read_seed(root)};
  read_presets(root);
  read_links_and_topology(root, plan);
  refine_links(root.section(keys::scenario::kLink), plan.topology);
  read_faults(root, plan);
  plan.routes = plan.tables_without({});
  if (root.has(keys::scenario::kTraffic)) {
    plan.traffic =
        read_traffic(root.section(keys::scenario::kTraffic), plan.topology, plan.seed / "traffic");
  }
  read_library(root, plan);
  if (!plan.traffic.unusable_links.empty()) plan.routes = plan.tables_without({});
  relay_flows(plan);
  return plan;
}

Seed read_seed(Section& root) { return Seed(root.read(keys::scenario::kSeed)); }

}  // namespace weft
