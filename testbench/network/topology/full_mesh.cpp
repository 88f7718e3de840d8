// An n-D full mesh of UB-IO routers. A router's mesh ports come first, dimension by dimension, and
// then its local ports. Local port i serves mesh port i, so local traffic can fill them all.

#include "topology/grid.hpp"
#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {
namespace {

const KeyTable kTable{"full-mesh", {"scenario.topology"}};
const NestedKey kDimensions{
    kTable,
    "dimensions",
    kRequired,
    "The size of each dimension, such as `[8, 8]`; the first varies fastest. Each host has a "
    "[router](router.md) `Rn`.",
    {.list = true}};
const WholeKey kLocalLinks{kTable,
                           "local_links",
                           Rule{"one for each mesh port, up to 64"},
                           {1, kMaxNicPorts},
                           "The links between a host and its router."};
const TimeKey kLocalDelay{kTable, "local_delay", kUsualLocalDelay, kLongestDelay,
                          "The delay between a host and its router, on the chip."};

/// Dimension order. No cycle of buffers can form, on one lane.
std::vector<RouteTable> routes_of(const Grid& grid, int local_links) {
  const int nodes = grid.nodes();
  std::vector<RouteTable> tables(2 * static_cast<std::size_t>(nodes));
  for (int node = 0; node < nodes; ++node) {
    std::vector<std::vector<int>> destinations(grid.degree());
    for (int to = 0; to < nodes; ++to) {
      if (to != node) destinations[grid.port_to(node, grid.next_towards(node, to))].push_back(to);
    }
    for (int port = 0; port < grid.degree(); ++port) {
      tables[node].set(destinations[port], {.ports = {port % local_links}});
      tables[nodes + node].set(destinations[port], {.ports = {port}});
    }
    tables[node].set(node, {.ports = span_of(0, local_links)});
    tables[nodes + node].set(node,
                             {.ports = span_of(grid.degree(), local_links), .by_input = true});
  }
  return tables;
}

std::vector<Path> paths_of(const Grid& grid, int router, int host, Strategy strategy) {
  std::vector<Path> paths;
  for (const auto& nodes :
       grid.disjoint_paths(router - grid.nodes(), host, strategy != Strategy::shortest)) {
    Path& path = paths.emplace_back();
    for (const int node : nodes) path.push_back({grid.nodes() + node});
  }
  return paths;
}

Topology build(Section& section, const Topology::Cable& cable) {
  const Grid grid = Grid::read(section, kDimensions);
  if (grid.nodes() < 2)
    section.refuse(kDimensions, "should make two nodes or more, such as [8, 8]");
  const int most = std::min(grid.degree(), kMaxNicPorts);
  const int local_links = section.read(kLocalLinks, most, {1, most});
  const Topology::Cable local = cable.delayed(section, kLocalDelay);
  const Location where = section.where();

  Topology topology;
  topology.add_numbered("H", grid.nodes(), Role::host, where);
  const int first_router = topology.add_numbered("R", grid.nodes(), Role::router, where);
  grid.for_each_link([&](int one, int other, int dimension) {
    topology.join(first_router + one, first_router + other,
                  cable.at_levels(dimension + 1, dimension + 1), where);
  });
  for (int node = 0; node < grid.nodes(); ++node) {
    for (int link = 0; link < local_links; ++link)
      topology.join(node, first_router + node, local, where);
  }
  for (const int size : grid.sizes()) topology.levels.push_back({size, true});
  topology.routing = [=](const Topology& /*topology*/) { return routes_of(grid, local_links); };
  topology.paths = std::bind_front(paths_of, grid);
  return topology;
}

const bool kAdded = Topologies::add("full-mesh", build);

}  // namespace
}  // namespace weft
