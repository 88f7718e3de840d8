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

const KeyTable kTable{"direct-connect", {"scenario.topology"}};
const WholeKey kHosts{kTable,
                      "hosts",
                      kRequired,
                      {2, DirectConnect::kMostHosts},
                      "The hosts, from `H0`, each with a router from `R0`."};
const NestedKey kRings{
    kTable, "rings", Rule{"none"}, "Families of rings, each with the keys below.", {.maps = true}};
const NestedKey kLinks{
    kTable, "links", Rule{"none"}, "Further links, as `{between: [0, 8]}`.", {.maps = true}};
const TimeKey kLocalDelay{kTable, "local_delay", kUsualLocalDelay, kLongestDelay,
                          "The delay between a host and its router, on the chip."};

const KeyTable kRingsTable{"rings", {"direct-connect.rings"}};
const WholeKey kSize{kRingsTable,
                     "size",
                     Rule{"all the hosts"},
                     {2, DirectConnect::kMostHosts},
                     "The hosts in each group."};
const WholeKey kSpacing{kRingsTable,
                        "spacing",
                        1,
                        {1, DirectConnect::kMostHosts},
                        "How far apart the members of a group are."};
const NestedKey kStrides{
    kRingsTable,
    "strides",
    kRequired,
    "In each group, links join the members that are a stride apart. `multi-ring` uses each "
    "stride both ways.",
    {.list = true}};

const KeyTable kLinkTable{"direct-link", {"direct-connect.links"}};
const NestedKey kBetween{
    kLinkTable, "between", kRequired, "The numbers of the two hosts.", {.list = true}};

Topology::Rings read_rings(Section& section, int hosts) {
  Topology::Rings rings{section.read(kSize, hosts, {2, hosts}),
                        section.read_within(kSpacing, {1, hosts})};
  if (hosts % (rings.size * rings.spacing) != 0)
    section.refuse(kSize, fmt::format("times spacing should divide the {} hosts", hosts));
  for (const Node& item : section.words(kStrides)) {
    if (std::gcd(rings.strides.emplace_back(whole_number(item, {1, rings.size - 1}, "a stride")),
                 rings.size) == 1)
      continue;
    throw InputError(item.where,
                     fmt::format("stride {} shares a factor with {}, so it makes no ring of all",
                                 item.text, rings.size));
  }
  if (rings.strides.empty() || rings.strides.size() > kMaxNicPorts)
    section.refuse(kStrides, fmt::format("should list 1 to {}, such as [1, 3]", kMaxNicPorts));
  return rings;
}

Topology build(Section& section, const Topology::Cable& cable) {
  DirectConnect fabric{section.read(kHosts)};
  const std::vector<Section*> families = section.sections(kRings);
  if (families.size() > kMaxNicPorts)
    section.refuse(kRings,
                   fmt::format("need more than the {} ports that a host can have", kMaxNicPorts));
  for (Section* rings : families) fabric.rings.push_back(read_rings(*rings, fabric.hosts));
  for (Section* link : section.sections(kLinks)) {
    const std::vector<Node> ends = link->words(kBetween);
    if (ends.size() != 2)
      link->refuse(kBetween, "should give the numbers of two hosts, such as [0, 8]");
    fabric.pairs.emplace_back(whole_number(ends[0], {0, fabric.hosts - 1}, "a host"),
                              whole_number(ends[1], {0, fabric.hosts - 1}, "a host"));
  }
  const Topology::Cable local = cable.delayed(section, kLocalDelay);
  section.refuse_unknown_keys();
  if (!fabric.is_connected())
    section.refuse(kRings, "and links should join all hosts; try rings: [{strides: [1]}]");
  return fabric.build(cable, local, section.where());
}

const bool kAdded = Topologies::add("direct-connect", build);

}  // namespace
}  // namespace weft
