#include "routing/path_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <set>

namespace weft {
namespace {

/// A search's state is a router and a place in the order of buffers, so the
/// graph is unfolded as it goes.
template <class MayCross>
std::optional<Path> search(const Topology& topology, int router, int host, const DownLinks& down,
                           MayCross may_cross) {
  struct State {
    int device;
    BufferOrder order;
    int parent;
  };
  std::vector<State> states{{router, {}, -1}};
  std::set<std::pair<int, BufferOrder>> seen;
  for (int at = 0; at < std::ssize(states); ++at) {
    const State state = states[at];
    const std::vector<Topology::Neighbour>& ports = topology.device(state.device).ports;
    for (int port = 0; port < std::ssize(ports); ++port) {
      const Topology::Neighbour& far = ports[port];
      if (std::ranges::binary_search(down, far.link)) continue;
      if (far.device == host) {
        Path path;
        for (int step = at; step > 0; step = states[step].parent)
          path.push_back({states[step].device});
        std::ranges::reverse(path);
        return path;
      }
      const std::optional<BufferOrder> order = state.order.after(topology, state.device, port);
      if (far.device >= topology.hosts() && order && may_cross(state.device, far.device) &&
          seen.emplace(far.device, *order).second) {
        states.push_back({far.device, *order, at});
      }
    }
  }
  return std::nullopt;
}

/// The switches, breadth first from the first of each part of the graph.
std::vector<int> in_order_of_depth(const Topology& topology) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
  Graph graph(topology.devices().size());
  for (const Topology::Link& link : topology.links()) {
    if (topology.joins_switches(link)) add_edge(link.one, link.other, graph);
  }
  std::vector<int> turns(num_vertices(graph));
  std::vector<boost::default_color_type> colours(num_vertices(graph), boost::white_color);
  boost::queue<Graph::vertex_descriptor> queue;
  int turn = 0;
  for (int root = topology.hosts(); root < std::ssize(turns); ++root) {
    if (colours[root] != boost::white_color) continue;
    breadth_first_visit(graph, root, queue,
                        boost::make_bfs_visitor(
                            boost::stamp_times(turns.data(), turn, boost::on_discover_vertex())),
                        colours.data());
  }
  return turns;
}

}  // namespace

void assign_levels_by_depth(Topology& topology) {
  constexpr int kMiddle = 1 << 15;
  if (std::ssize(topology.devices()) - topology.hosts() >= kMiddle) {
    throw InputError(
        topology.devices().back().where,
        fmt::format("all-path routing can rank fewer than {} routers of a custom topology",
                    kMiddle));
  }
  const std::vector<int> turns = in_order_of_depth(topology);
  const auto level = [&](int from, int to) {
    return static_cast<std::uint16_t>(turns[to] < turns[from] ? kMiddle - turns[from]
                                                              : kMiddle + turns[to]);
  };
  for (Topology::Link& link : topology.links()) {
    if (topology.joins_switches(link))
      link.levels = {level(link.one, link.other), level(link.other, link.one)};
  }
}

std::optional<Path> search_path(const Topology& topology, int router, int host,
                                const DownLinks& down) {
  return search(topology, router, host, down, [](int /*from*/, int /*to*/) { return true; });
}

std::vector<Path> search_disjoint_paths(const Topology& topology, int router, int host,
                                        bool borrows) {
  constexpr std::size_t kMostExtraLinks = 2;
  std::vector<Path> paths;
  std::set<std::pair<int, int>> used;
  const auto may_cross = [&](int from, int to) {
    const Chip chip = topology.device(to).chip;
    return !used.contains({from, to}) &&
           (borrows || paths.empty() || chip == Chip::npu || chip == Chip::cpu);
  };
  while (const std::optional<Path> path = search(topology, router, host, {}, may_cross)) {
    if (path->empty() || (!paths.empty() && path->size() > paths.front().size() + kMostExtraLinks))
      break;
    int device = router;
    for (const Waypoint& next : paths.emplace_back(*path))
      used.emplace(std::exchange(device, next.device), next.device);
  }
  return paths;
}

}  // namespace weft
