// `kind: topoopt` stands for the fabric, and the plan, that TopoOpt finds.

#include "resolve/topoopt_reader.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/predicate.hpp>

#include "jobs/job_keys.hpp"
#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "resolve/devices/stage.hpp"
#include "topology/topology_keys.hpp"
#include "topoopt/search.hpp"
#include "traffic/traffic_keys.hpp"
#include "training/training_keys.hpp"

namespace weft {
namespace {

const KeyTable kSearchTable{"topoopt", {"scenario.topology"}};
const WholeKey kSearchHosts{kSearchTable,
                            "hosts",
                            kRequired,
                            {2, DirectConnect::kMostHosts},
                            "The hosts, each with a router."};
const WholeKey kSearchDegree{kSearchTable,
                             "degree",
                             kRequired,
                             {1, kMaxNicPorts},
                             "The links that each router may have to others."};
const TimeKey kSearchLocalDelay{kSearchTable, "local_delay", kUsualLocalDelay, kLongestDelay,
                                "The delay between a host and its router, on the chip."};

/// Errors in it are reported at the line that asks for the search.
Node topology_of(const DirectConnect& fabric, const Node& asked) {
  std::vector<std::string> rings;
  rings.reserve(fabric.rings.size());
  for (const Topology::Rings& each : fabric.rings) {
    rings.push_back(fmt::format("{{size: {}, spacing: {}, strides: [{}]}}", each.size, each.spacing,
                                fmt::join(each.strides, ", ")));
  }
  std::vector<std::string> links;
  links.reserve(fabric.pairs.size());
  for (const auto& [one, other] : fabric.pairs)
    links.push_back(fmt::format("{{between: [{}, {}]}}", one, other));
  Node topology =
      parse_yaml(fmt::format("{{kind: direct-connect, hosts: {}, rings: [{}], links: [{}]}}",
                             fabric.hosts, fmt::join(rings, ", "), fmt::join(links, ", ")),
                 asked.where);
  if (const Node* delay = asked.find("local_delay")) topology.children.push_back(*delay);
  return topology;
}

/// The document's devices, idle, on a ring of all hosts.
Devices devices_on_a_ring(const Node& document, int hosts) {
  Node plain = document;
  std::erase_if(plain.children, [](const Node& each) {
    return each.key != "link" && each.key != "packet" && each.key != "router" && each.key != "nic";
  });
  plain.set("topology", topology_of({hosts, {{hosts, 1, {1}}}}, *document.find("topology")));
  std::vector<std::string> no_warnings;
  Section root(plain, "", no_warnings);
  return resolve_devices(root, resolve_network(root), Purpose::inspection);
}

Found search_alone(const Site& site, Section& section, const Topology& hosts, Seed seed) {
  const Traffic traffic = read_traffic(section, hosts, seed / "traffic");
  if (traffic.open_loop)
    section.refuse(keys::traffic::kPattern,
                   "is open loop, and TopoOpt needs the sizes of flows or jobs");
  return find_fabric(site, traffic);
}

Found search_with_plan(const Site& site, Section& traffic) {
  if (!traffic.has(keys::training::kBatch))
    traffic.refuse(keys::training::kBatch, "is missing; plans can be compared only on one batch");
  const Training training = read_training(traffic, site.hosts);
  Section& given = traffic.section(keys::training::kPlan);
  const auto plans =
      possible_plans(training, site.hosts, [&](const char* key) { return !given.has(key); });
  if (plans.empty()) {
    traffic.refuse(
        keys::training::kPlan,
        fmt::format("cannot be completed for {} hosts: none suits the model's heads, layers and "
                    "experts, the batch and npu.memory",
                    site.hosts));
  }
  return find_fabric_and_plan(site, training, read_algorithms(traffic), plans);
}

}  // namespace

bool asks_for_topoopt(const Node& document) {
  const Node* topology = document.find("topology");
  const Node* kind = topology != nullptr ? topology->find("kind") : nullptr;
  return kind != nullptr && boost::iequals(kind->text, "topoopt");
}

SearchRecord apply_topoopt(Node& document) {
  std::vector<std::string> no_warnings;
  Section root(document, "", no_warnings);
  Section& section = root.section(keys::scenario::kTopology);
  section.has(keys::topology::kKind);
  const int hosts = section.read(kSearchHosts);
  const int degree = section.read_within(kSearchDegree, {ports_for_stride(hosts), kMaxNicPorts});
  section.has(kSearchLocalDelay);
  section.refuse_unknown_keys();
  if (!root.has(keys::scenario::kTraffic))
    root.refuse(keys::scenario::kTraffic, "is missing, and TopoOpt makes a fabric for some");

  // Parallel links, and several rings on one, serve a connection only if it is sprayed.
  Section& nic = root.section(keys::scenario::kNic);
  Node result = document;
  if (!nic.has(keys::nic::kSpray) && !nic.has(keys::nic::kRecovery))
    result.set("nic.spray", parse_yaml("oblivious", section.where()));
  const Devices ring = devices_on_a_ring(result, hosts);
  const Site site{hosts, degree, ring.topology.links().front(), ring.topology.links().back(),
                  ring.sketch().networks[kMainNetwork]};

  Section& traffic = root.section(keys::scenario::kTraffic);
  const bool plans_too = traffic.has(keys::training::kModel) && !traffic.has(keys::job::kHosts) &&
                         !traffic.has(keys::traffic::kFlows) &&
                         !traffic.has(keys::traffic::kPattern);
  const Found found = plans_too ? search_with_plan(site, traffic)
                                : search_alone(site, traffic, ring.topology, read_seed(root));
  result.set("topology", topology_of(found.fabric, *document.find("topology")));
  if (const std::optional<ParallelPlan>& plan = found.plan) {
    for (const auto& [key, value] : {std::pair{"tp", plan->tp},
                                     {"sp", plan->sp},
                                     {"ep", plan->ep},
                                     {"pp", plan->pp},
                                     {"dp", plan->dp}})
      result.set(fmt::format("traffic.plan.{}", key),
                 parse_yaml(std::to_string(value), traffic.where("plan")));
  }
  document = std::move(result);
  return {found.seconds, found.turns};
}

}  // namespace weft
