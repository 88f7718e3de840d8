// An n-D full mesh of UB-IO routers. A router's mesh ports come first, dimension by dimension, and
// then its local ports. Local port i serves mesh port i, so local traffic can fill them all.

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "topology/topology.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {
namespace {

struct Mesh {
  std::vector<int> sizes;
  int nodes = 1;
  int degree = 0;
  int local_links = 1;

  /// Dimension order: the first dimension that differs. No cycle of buffers can form, on one lane.
  int port_towards(int from, int to) const {
    int first_port = 0;
    for (const int size : sizes) {
      const int here = from % size;
      const int there = to % size;
      if (here != there) return first_port + there - (there > here ? 1 : 0);
      first_port += size - 1;
      from /= size;
      to /= size;
    }
    return -1;
  }

  std::vector<RouteTable> operator()(const Topology& /*topology*/) const {
    std::vector<RouteTable> tables(2 * static_cast<std::size_t>(nodes));
    for (int node = 0; node < nodes; ++node) {
      std::vector<std::vector<int>> destinations(degree);
      for (int to = 0; to < nodes; ++to) {
        if (to != node) destinations[port_towards(node, to)].push_back(to);
      }
      for (int port = 0; port < degree; ++port) {
        tables[node].set(destinations[port], {.ports = {port % local_links}});
        tables[nodes + node].set(destinations[port], {.ports = {port}});
      }
      std::vector<int> local(local_links);
      std::iota(local.begin(), local.end(), 0);
      tables[node].set(node, {.ports = local});
      std::iota(local.begin(), local.end(), degree);
      tables[nodes + node].set(node, {.ports = local, .by_input = true});
    }
    return tables;
  }
};

Mesh read_mesh(Section& section) {
  Mesh mesh;
  for (const Node& item : section.words("dimensions")) {
    const long double size = parse_number(item.text).value_or(0);
    if (size < 1 || size != std::floor(size) || size * mesh.nodes > kMaxHosts) {
      throw InputError(item.where,
                       fmt::format("a dimension is '{}'; each should be a whole number from 1, and "
                                   "their product at most {}",
                                   item.text, kMaxHosts));
    }
    mesh.sizes.push_back(static_cast<int>(size));
    mesh.nodes *= mesh.sizes.back();
    mesh.degree += mesh.sizes.back() - 1;
  }
  if (mesh.nodes < 2) section.refuse("dimensions", "should make two nodes or more, such as [8, 8]");
  const int most = std::min(mesh.degree, kMaxNicPorts);
  mesh.local_links = section.count("local_links", most, {1, most});
  return mesh;
}

Topology build(Section& section, const Topology::Cable& cable) {
  const Mesh mesh = read_mesh(section);
  Topology::Cable local{cable.spec, &section, "local_delay"};
  local.spec.delay =
      section.time("local_delay", std::chrono::nanoseconds(5), std::chrono::seconds(1));
  const Location where = section.where();

  Topology topology;
  topology.add_numbered("H", mesh.nodes, Role::host, where);
  const int first_router = topology.add_numbered("R", mesh.nodes, Role::router, where);
  int stride = 1;
  for (const int size : mesh.sizes) {
    for (int node = 0; node < mesh.nodes; ++node) {
      for (int steps = 1; node / stride % size + steps < size; ++steps) {
        topology.join(first_router + node, first_router + node + steps * stride, cable, where);
      }
    }
    stride *= size;
  }
  for (int node = 0; node < mesh.nodes; ++node) {
    for (int link = 0; link < mesh.local_links; ++link) {
      topology.join(node, first_router + node, local, where);
    }
  }
  topology.routing = mesh;
  return topology;
}

const bool kAdded = Topologies::add("full-mesh", build);

}  // namespace
}  // namespace weft
