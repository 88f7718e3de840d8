#include "topoopt/direct_connect.hpp"

#include <fmt/format.h>

#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

#include "routing/path_search.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {

std::vector<HostPair> DirectConnect::links() const {
  std::vector<HostPair> all;
  for (const Topology::Rings& family : rings) {
    for (const int stride : family.strides) {
      for (int host = 0; host < hosts; ++host) {
        if (family.size > 2 || family.place_of(host) == 0)
          all.emplace_back(host, family.after(host, stride));
      }
    }
  }
  all.insert(all.end(), pairs.begin(), pairs.end());
  return all;
}

bool DirectConnect::is_connected() const {
  boost::disjoint_sets_with_storage<> parts(hosts);
  for (const auto& [one, other] : links()) parts.union_set(one, other);
  const std::vector<int> all = span_of(0, hosts);
  return parts.count_sets(all.begin(), all.end()) == 1;
}

Topology DirectConnect::build(const Topology::Cable& cable, const Topology::Cable& local,
                              const Location& where) const {
  Topology topology;
  topology.add_numbered("H", hosts, Role::host, where);
  topology.add_numbered("R", hosts, Role::router, where);
  for (const auto& [one, other] : links()) topology.join(hosts + one, hosts + other, cable, where);
  for (int host = 0; host < hosts; ++host) {
    for (std::size_t left = topology.device(hosts + host).ports.size(); left > 0; --left)
      topology.join(host, hosts + host, local, where);
  }
  assign_levels_by_depth(topology);
  topology.rings = rings;
  topology.tables_fall = true;
  topology.routing = direct_connect_routes;
  return topology;
}

namespace {

Topology::Rings read_rings(Section& section, int hosts) {
  Topology::Rings rings{section.count("size", hosts, {2, hosts}),
                        section.count("spacing", 1, {1, hosts})};
  if (hosts % (rings.size * rings.spacing) != 0)
    section.refuse("size", fmt::format("times spacing should divide the {} hosts", hosts));
  for (const Node& item : section.words("strides")) {
    if (std::gcd(rings.strides.emplace_back(whole_number(item, {1, rings.size - 1}, "a stride")),
                 rings.size) == 1)
      continue;
    throw InputError(item.where,
                     fmt::format("stride {} shares a factor with {}, so it makes no ring of all",
                                 item.text, rings.size));
  }
  if (rings.strides.empty() || rings.strides.size() > kMaxNicPorts)
    section.refuse("strides", fmt::format("should list 1 to {}, such as [1, 3]", kMaxNicPorts));
  return rings;
}

Topology build(Section& section, const Topology::Cable& cable) {
  DirectConnect fabric{section.count("hosts", kRequired, {2, DirectConnect::kMostHosts})};
  const std::vector<Section*> families = section.sections("rings");
  if (families.size() > kMaxNicPorts)
    section.refuse("rings",
                   fmt::format("need more than the {} ports that a host can have", kMaxNicPorts));
  for (Section* rings : families) fabric.rings.push_back(read_rings(*rings, fabric.hosts));
  for (Section* link : section.sections("links")) {
    const std::vector<Node> ends = link->words("between");
    if (ends.size() != 2)
      link->refuse("between", "should give the numbers of two hosts, such as [0, 8]");
    fabric.pairs.emplace_back(whole_number(ends[0], {0, fabric.hosts - 1}, "a host"),
                              whole_number(ends[1], {0, fabric.hosts - 1}, "a host"));
  }
  const Topology::Cable local = read_local_cable(section, cable);
  section.refuse_unknown_keys();
  if (!fabric.is_connected())
    section.refuse("rings", "and links should join all hosts; try rings: [{strides: [1]}]");
  return fabric.build(cable, local, section.where());
}

const bool kAdded = Topologies::add("direct-connect", build);

}  // namespace
}  // namespace weft
