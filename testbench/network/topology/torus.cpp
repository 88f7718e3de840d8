// An n-D torus of UB-IO routers. A router's ports to others come first, and then its local ports.
// Local port i serves port i, so local traffic can fill them all.

#include <algorithm>
#include <map>
#include <set>

#include "topology/grid.hpp"
#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {
namespace {

const KeyTable kTable{"torus", {"scenario.topology"}};
const NestedKey kDimensions{
    kTable,
    "dimensions",
    kRequired,
    "The size of each ring, such as `[4, 4, 4]`; the first varies fastest. Each host has a "
    "[router](router.md) `Rn`. A ring of two has one link.",
    {.list = true}};
const WholeKey kLocalLinks{
    kTable,
    "local_links",
    Rule{"one for each other port"},
    {1, kMaxNicPorts},
    "The links between a host and its router; no more than its other ports."};
const TimeKey kLocalDelay{kTable, "local_delay", kUsualLocalDelay, kLongestDelay,
                          "The delay between a host and its router, on the chip."};
const ChoiceKey kMedium{kTable,
                        "medium",
                        Rule{"[by its delay](inspect.md)"},
                        {"board", "copper", "optical"},
                        "What the links between routers are made of."};

/// Its levels must fit their 16 bits.
constexpr int kLongestRing = 65534;

/// Levels rise round a ring in each direction, from the link that closes it: that is the dateline.
void join_rings(const Grid& grid, int dimension, const Topology::Cable& cable,
                const Location& where, Topology& topology) {
  const int size = grid.sizes()[dimension];
  for (int node = 0; node < grid.nodes(); ++node) {
    const int place = grid.coordinate(node, dimension);
    const bool closes = place == size - 1;
    if (closes && size <= 2) continue;
    Topology::Cable link =
        closes ? cable.at_levels(1, 1) : cable.at_levels(2 + place, size - place);
    link.dimension = static_cast<std::uint8_t>(dimension);
    topology.join(grid.nodes() + node,
                  grid.nodes() + grid.moved(node, dimension, (place + 1) % size), link, where);
  }
}

/// In dimension order, the shorter way round each ring. Both ways serve the place opposite.
std::vector<int> ports_towards(const Grid& grid, const Topology& topology, int from, int to) {
  const int dimension = grid.dimension_between(from, to);
  const int size = grid.sizes()[dimension];
  const int place = grid.coordinate(from, dimension);
  const int ahead = (grid.coordinate(to, dimension) - place + size) % size;
  const auto router_at = [&](int step) {
    return grid.nodes() + grid.moved(from, dimension, (place + step + size) % size);
  };
  std::vector<int> ports;
  for (int port = 0; const Topology::Neighbour& far : topology.device(grid.nodes() + from).ports) {
    if ((far.device == router_at(1) && 2 * ahead <= size) ||
        (far.device == router_at(-1) && 2 * ahead >= size))
      ports.push_back(port);
    ++port;
  }
  return ports;
}

std::vector<RouteTable> routes_of(const Grid& grid, int degree, int local_links,
                                  const Topology& topology) {
  const int nodes = grid.nodes();
  std::vector<RouteTable> tables(2 * static_cast<std::size_t>(nodes));
  for (int node = 0; node < nodes; ++node) {
    // Hosts that are at one place of the first ring that differs have one route.
    std::map<int, std::vector<int>> by_place;
    for (int to = 0; to < nodes; ++to) {
      if (to == node) continue;
      by_place[grid.next_towards(node, to)].push_back(to);
    }
    for (const auto& [place, hosts] : by_place) {
      const std::vector<int> ports = ports_towards(grid, topology, node, place);
      std::set<int> local;
      for (const int port : ports) local.insert(port % local_links);
      tables[node].set(hosts, {.ports = {local.begin(), local.end()}});
      tables[nodes + node].set(hosts, {.ports = ports});
    }
    tables[node].set(node, {.ports = span_of(0, local_links)});
    tables[nodes + node].set(node, {.ports = span_of(degree, local_links), .by_input = true});
  }
  return tables;
}

Topology build(Section& section, const Topology::Cable& cable) {
  const Grid grid = Grid::read(section, kDimensions);
  if (grid.nodes() < 2)
    section.refuse(kDimensions, "should make two nodes or more, such as [4, 4, 4]");
  if (std::ranges::max(grid.sizes()) > kLongestRing)
    section.refuse(kDimensions, "should each be at most " + std::to_string(kLongestRing));
  int degree = 0;
  for (const int size : grid.sizes()) degree += std::min(size - 1, 2);
  const int local_links = section.read(kLocalLinks, degree, {1, degree});
  const Topology::Cable local = cable.delayed(section, kLocalDelay);
  const Location where = section.where();

  Topology topology;
  topology.add_numbered("H", grid.nodes(), Role::host, where);
  const int first_router = topology.add_numbered("R", grid.nodes(), Role::router, where);
  for (int dimension = 0; dimension < grid.dimensions(); ++dimension)
    join_rings(grid, dimension, cable.made_of(section, kMedium), where, topology);
  for (int node = 0; node < grid.nodes(); ++node) {
    for (int link = 0; link < local_links; ++link)
      topology.join(node, first_router + node, local, where);
  }
  for (const int size : grid.sizes()) topology.levels.push_back({.size = size, .is_ring = true});
  topology.routing = std::bind_front(routes_of, grid, degree, local_links);
  topology.tables_fall = topology.detours_at_faults = true;
  return topology;
}

const bool kAdded = Topologies::add("torus", build);

}  // namespace
}  // namespace weft
