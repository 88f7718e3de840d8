// A Clos in parallel planes. Each host has a link to one leaf of every plane, and a plane's leaves
// are joined by spines of its own. With `ub`, a host is an NPU and the switches are HRSs.

#include <fmt/format.h>

#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {
namespace {

const KeyTable kTable{"planes", {"scenario.topology"}};
const WholeKey kPlanes{kTable,
                       "planes",
                       kRequired,
                       {1, kMaxNicPorts},
                       "The planes, each a Clos network. A host has a link to each."};
const WholeKey kHostsPerLeaf{
    kTable, "hosts_per_leaf", kRequired, {1, kMaxPorts}, "The hosts on each leaf."};
const WholeKey kLeaves{kTable, "leaves", 1, {1, kMaxPorts}, "The leaves `T` of each plane."};
const WholeKey kSpines{kTable,
                       "spines",
                       Rule{"0 with one leaf; else required"},
                       {0, kMaxPorts},
                       "The spines `S` of each plane."};
const WholeKey kParallelLinks{
    kTable, "parallel_links", 1, {1, kMaxPorts}, "The links between each leaf and each spine."};
const ChoiceKey kMedium{kTable,
                        "medium",
                        Rule{"[by its delay](inspect.md)"},
                        {"board", "copper", "optical"},
                        "What the hosts' links are made of."};
const RateKey kUplinkRate{kTable, "uplink_rate", Rule{"`link.rate`"},
                          "The rate between leaves and spines."};
const TimeKey kUplinkDelay{kTable, "uplink_delay", Rule{"`link.delay`"}, kLongestDelay,
                           "The delay there."};
const FlagKey kUb{kTable, "ub", false,
                  "The leaves and spines are HRSs, and each host has a router `Rn`."};
const TimeKey kLocalDelay{kTable, "local_delay", kUsualLocalDelay, kLongestDelay,
                          "The delay between a host and its router, on the chip."};

struct Planes {
  int planes;
  int leaves;
  int hosts_per_leaf;
  int spines;
  int parallel_links;
  bool is_ub;

  int hosts() const { return leaves * hosts_per_leaf; }
  /// Each leaf's addresses are whole segments.
  int segments_a_leaf() const { return divide_up(hosts_per_leaf, kSegmentSize); }
  int address(int host) const {
    return host / hosts_per_leaf * segments_a_leaf() * kSegmentSize + host % hosts_per_leaf;
  }
  /// Where a host's links to the planes start.
  int end_of(int host) const { return is_ub ? hosts() + host : host; }
  int leaf(int plane, int index) const { return end_of(hosts()) + plane * leaves + index; }
  int spine(int plane, int index) const { return leaf(planes, 0) + plane * spines + index; }

  std::vector<RouteTable> operator()(const Topology& topology) const {
    std::vector<RouteTable> tables(topology.devices().size());
    const auto set_leaves = [&](int device, auto route_to) {
      for (int segment = 0; segment < leaves * segments_a_leaf(); ++segment) {
        tables[device].set_segment(segment, route_to(segment / segments_a_leaf()));
      }
    };
    for (int host = 0; host < hosts(); ++host) {
      tables[host].set_all(leaves * segments_a_leaf() * kSegmentSize,
                           {.ports = span_of(0, planes)});
      if (!is_ub) continue;
      set_leaves(end_of(host), [&](int /*leaf*/) { return Route{span_of(0, planes), true}; });
      tables[end_of(host)].set(address(host), {span_of(planes, planes), true});
    }
    for (int plane = 0; plane < planes; ++plane) {
      for (int index = 0; index < leaves; ++index) {
        set_leaves(leaf(plane, index), [&](int /*leaf*/) {
          return Route{span_of(hosts_per_leaf, spines * parallel_links)};
        });
        for (int port = 0; port < hosts_per_leaf; ++port) {
          tables[leaf(plane, index)].set(address(index * hosts_per_leaf + port), {.ports = {port}});
        }
      }
      for (int index = 0; index < spines; ++index) {
        set_leaves(spine(plane, index),
                   [&](int to) { return Route{span_of(to * parallel_links, parallel_links)}; });
      }
    }
    return tables;
  }
};

Planes read_planes(Section& section) {
  Planes shape{};
  shape.planes = section.read(kPlanes);
  shape.leaves = section.read(kLeaves);
  shape.hosts_per_leaf = section.read(kHostsPerLeaf);
  const bool has_spines = shape.leaves > 1;
  shape.spines = section.read(kSpines, has_spines ? kRequired : std::optional(0),
                              {has_spines ? 1 : 0, kMaxPorts});
  shape.parallel_links = section.read(kParallelLinks);
  shape.is_ub = section.read(kUb);
  if (const int most = kMaxRtlAddresses / kSegmentSize / shape.segments_a_leaf();
      shape.leaves > most) {
    section.refuse(kLeaves,
                   fmt::format("should be {} or fewer, which 16-bit addresses reach", most));
  }
  return shape;
}

void add_devices(const Planes& shape, const Location& where, Topology& topology) {
  topology.add_numbered("H", shape.hosts(), Role::host, where);
  if (shape.is_ub) topology.add_numbered("R", shape.hosts(), Role::router, where);
  const Role role = shape.is_ub ? Role::router : Role::switch_;
  topology.add_numbered("T", shape.planes * shape.leaves, role, where);
  topology.add_numbered("S", shape.planes * shape.spines, role, where);
  for (int device = shape.leaf(0, 0); device < shape.spine(shape.planes, 0); ++device) {
    topology.device(device).chip = Chip::hrs;
  }
}

Topology build(Section& section, const Topology::Cable& cable) {
  const Planes shape = read_planes(section);
  Topology::Cable uplink = cable.delayed(section, kUplinkDelay).at_levels(2, 3);
  uplink.spec.rate = section.read(kUplinkRate, cable.spec.rate);
  const Topology::Cable to_leaf = cable.at_levels(1, 4).made_of(section, kMedium);
  const Topology::Cable local = cable.delayed(section, kLocalDelay);
  if (!shape.is_ub) section.ignore(kLocalDelay, "without ub a host has no router");
  const Location where = section.where();

  Topology topology;
  add_devices(shape, where, topology);
  for (int host = 0; host < shape.hosts(); ++host) {
    topology.set_address(host, shape.address(host));
    for (int plane = 0; plane < shape.planes; ++plane) {
      topology.join(shape.end_of(host), shape.leaf(plane, host / shape.hosts_per_leaf), to_leaf,
                    where);
    }
    for (int plane = 0; plane < shape.planes && shape.is_ub; ++plane)
      topology.join(host, shape.end_of(host), local, where);
  }
  for (int plane = 0; plane < shape.planes; ++plane) {
    for (int leaf = 0; leaf < shape.leaves; ++leaf) {
      for (int link = 0; link < shape.spines * shape.parallel_links; ++link) {
        topology.join(shape.leaf(plane, leaf), shape.spine(plane, link / shape.parallel_links),
                      uplink, where);
      }
    }
  }
  topology.levels = {{shape.hosts_per_leaf}};
  topology.routing = shape;
  return topology;
}

const bool kAdded = Topologies::add("planes", build);

}  // namespace
}  // namespace weft
