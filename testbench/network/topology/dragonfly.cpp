// A dragonfly: groups of routers, with a link between each two
// routers of a group, and global links between each two groups.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {
namespace {

const KeyTable kTable{"dragonfly", {"scenario.topology"}};
const WholeKey kGroups{kTable,
                       "groups",
                       Rule{"the most that its global links can join"},
                       {2, kMaxHosts},
                       "The number of groups."};
const WholeKey kSwitchesPerGroup{
    kTable,
    "switches_per_group",
    kRequired,
    {1, kMaxPorts},
    "The switches of a group. Each is a [router](router.md) `Rn`, with a link to each other one. "
    "It is an LRS if that has enough SerDes lanes, and otherwise an HRS."};
const WholeKey kHostsPerSwitch{
    kTable, "hosts_per_switch", kRequired, {1, kMaxPorts}, "Each has one link in each plane."};
const WholeKey kGlobalLinks{kTable,
                            "global_links",
                            kRequired,
                            {1, kMaxPorts},
                            "For each switch. Each two groups have the same number between them, "
                            "and any ports that are left over have no link."};
const WholeKey kPlanes{kTable,
                       "planes",
                       1,
                       {1, kMaxNicPorts},
                       "So many dragonflies side by side, which share only their hosts."};
const ChoiceKey kMedium{kTable,
                        "medium",
                        Rule{"[by its delay](inspect.md)"},
                        {"board", "copper", "optical"},
                        "What the links within a group are made of, the hosts' too."};
const ChoiceKey kGlobalMedium{kTable,
                              "global_medium",
                              Rule{"[by its delay](inspect.md)"},
                              {"board", "copper", "optical"},
                              "What the links between groups are made of."};
const TimeKey kGlobalDelay{kTable, "global_delay", Rule{"`link.delay`"}, kLongestDelay,
                           "The delay between groups."};
const TimeKey kHostDelay{kTable, "host_delay", Rule{"`link.delay`"}, kLongestDelay,
                         "The delay between a host and its switch."};

// A minimal path falls only from its global link to its last local one.
constexpr int kLocalLevel = 1;
constexpr int kGlobalLevel = 2;

/// One plane.
struct Dragonfly {
  int groups;
  int group_size;
  int hosts_per_router;
  int global_links;
  int plane = 0;

  Dragonfly in_plane(int number) const {
    return {groups, group_size, hosts_per_router, global_links, number};
  }
  int routers() const { return groups * group_size; }
  int hosts() const { return routers() * hosts_per_router; }
  int links_between_groups() const { return group_size * global_links / (groups - 1); }
  // These take and give the numbers of devices.
  int first_router() const { return hosts() + plane * routers(); }
  int router(int group, int index) const { return first_router() + group * group_size + index; }
  int group_of(int router) const { return (router - first_router()) / group_size; }
  /// The one that has a group's link to another. A group's links go to the others in their order,
  /// and round again. Unless ports are left over, the first router has the first few.
  int router_towards(int group, int other, int round) const {
    const int link = round * (groups - 1) + (other < group ? other : other - 1);
    return router(group, link * group_size / (links_between_groups() * (groups - 1)));
  }
};

/// Minimal routes: at most a local link, a global one and a local one.
class MinimalRoutes {
 public:
  MinimalRoutes(const Dragonfly& shape, const Topology& topology)
      : shape_(shape), topology_(topology) {}

  /// Between two different routers, of the fewest links.
  Route between(int from, int to) const {
    const bool is_in_group = shape_.group_of(from) == shape_.group_of(to);
    std::map<int, std::vector<int>> nexts;  // by the links that follow
    if (is_in_group) nexts[0] = {to};
    for (int round = 0; !is_in_group && round < shape_.links_between_groups(); ++round) {
      const int exit = shape_.router_towards(shape_.group_of(from), shape_.group_of(to), round);
      const int entry = shape_.router_towards(shape_.group_of(to), shape_.group_of(from), round);
      nexts[(exit == from ? 0 : 2) + (entry == to ? 0 : 1)].push_back(exit == from ? entry : exit);
    }
    Route route;
    for (int port = 0; const Topology::Neighbour& far : topology_.device(from).ports) {
      if (std::ranges::count(nexts.begin()->second, far.device) > 0) route.ports.push_back(port);
      ++port;
    }
    return route;
  }

  RouteTable table_of(int router) const {
    std::map<std::vector<int>, std::vector<int>> by_ports;
    for (int index = 0; index < shape_.routers(); ++index) {
      const int to = shape_.first_router() + index;
      if (to == router) continue;
      std::ranges::copy(span_of(index * shape_.hosts_per_router, shape_.hosts_per_router),
                        back_inserter(by_ports[between(router, to).ports]));
    }
    RouteTable table;
    for (const auto& [ports, hosts] : by_ports) table.set(hosts, {.ports = ports});
    for (int port = 0; port < shape_.hosts_per_router; ++port)
      table.set(topology_.device(router).ports[port].device, {.ports = {port}});
    return table;
  }

 private:
  Dragonfly shape_;
  const Topology& topology_;
};

std::vector<RouteTable> routes_of(const Dragonfly& shape, int planes, const Topology& topology) {
  RouteTable by_any_plane;
  by_any_plane.set_all(shape.hosts(), {.ports = span_of(0, planes)});
  std::vector<RouteTable> tables(shape.hosts(), by_any_plane);
  const MinimalRoutes routes(shape, topology);
  for (int index = 0; index < shape.routers(); ++index)
    tables.push_back(routes.table_of(shape.first_router() + index));
  // The planes are wired alike.
  const std::vector<RouteTable> of_a_plane(tables.begin() + shape.hosts(), tables.end());
  for (int plane = 1; plane < planes; ++plane) std::ranges::copy(of_a_plane, back_inserter(tables));
  return tables;
}

Dragonfly read_shape(Section& section) {
  const int group_size = section.read(kSwitchesPerGroup);
  const int hosts_per_router = section.read(kHostsPerSwitch);
  const int global_links = section.read(kGlobalLinks);
  const int most = group_size * global_links + 1;
  const int groups = section.read(kGroups, most);
  if (groups > most) {
    section.refuse(kGroups,
                   fmt::format("should be at most {}: a group has {} global links, and needs one "
                               "to each other group",
                               most, most - 1));
  }
  if (std::int64_t{groups} * group_size * hosts_per_router > kMaxHosts)
    throw InputError(
        section.where(),
        fmt::format(
            "a dragonfly of {} such groups has more than {} hosts, the limit; give fewer groups",
            groups, kMaxHosts));
  return {groups, group_size, hosts_per_router, global_links};
}

void join_group(const Dragonfly& shape, int group, const Topology::Cable& cable,
                const Location& where, Topology& topology) {
  for (int one = 0; one < shape.group_size; ++one) {
    topology.device(shape.router(group, one)).group = fmt::format("group {}", group);
    for (int other = one + 1; other < shape.group_size; ++other)
      topology.join(shape.router(group, one), shape.router(group, other), cable, where);
  }
}

struct Cables {
  Topology::Cable to_host;
  Topology::Cable local;
  Topology::Cable global;
};

void join_plane(const Dragonfly& shape, const Cables& cables, const Location& where,
                Topology& topology) {
  for (int host = 0; host < shape.hosts(); ++host)
    topology.join(host, shape.first_router() + host / shape.hosts_per_router, cables.to_host,
                  where);
  for (int group = 0; group < shape.groups; ++group)
    join_group(shape, group, cables.local, where, topology);
  for (int round = 0; round < shape.links_between_groups(); ++round) {
    for (int one = 0; one < shape.groups; ++one) {
      for (int other = one + 1; other < shape.groups; ++other) {
        topology.join(shape.router_towards(one, other, round),
                      shape.router_towards(other, one, round), cables.global, where);
      }
    }
  }
}

Topology build(Section& section, const Topology::Cable& cable) {
  const Dragonfly shape = read_shape(section);
  const int planes = section.read(kPlanes);
  Cables cables{cable.delayed(section, kHostDelay).made_of(section, kMedium),
                cable.at_levels(kLocalLevel, kLocalLevel).made_of(section, kMedium),
                cable.delayed(section, kGlobalDelay)
                    .at_levels(kGlobalLevel, kGlobalLevel)
                    .made_of(section, kGlobalMedium)};
  cables.to_host.leaves_chip = true;
  const Location where = section.where();

  Topology topology;
  topology.add_numbered("H", shape.hosts(), Role::host, where);
  topology.add_numbered("R", planes * shape.routers(), Role::router, where);
  for (int plane = 0; plane < planes; ++plane)
    join_plane(shape.in_plane(plane), cables, where, topology);
  for (int router = shape.hosts(); router < std::ssize(topology.devices()); ++router) {
    Topology::Device& device = topology.device(router);
    if (std::ssize(device.ports) * cable.serdes_lanes(cable.spec.rate) > kLrsLanes)
      device.chip = Chip::hrs;
  }
  topology.levels = {{shape.hosts_per_router}, {shape.group_size}};
  topology.routing = std::bind_front(routes_of, shape, planes);
  topology.tables_fall = topology.detours_at_faults = true;
  return topology;
}

const bool kAdded = Topologies::add("dragonfly", build);

}  // namespace
}  // namespace weft
