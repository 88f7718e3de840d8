#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <limits>
#include <map>
#include <set>

#include "inspect/metrics.hpp"

namespace weft {
namespace {

using Traits = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::bidirectionalS>;

/// Capacities are in kb/s, so that the sum of all links fits.
struct Arc {
  std::int64_t capacity = 0;
  std::int64_t residual = 0;
  Traits::edge_descriptor reverse;
};

using Graph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, boost::no_property, Arc>;

Traits::edge_descriptor join(Graph& graph, std::size_t one, std::size_t other,
                             std::int64_t capacity) {
  const auto there = add_edge(one, other, {capacity}, graph).first;
  const auto back = add_edge(other, one, {capacity}, graph).first;
  graph[there].reverse = back;
  graph[back].reverse = there;
  return there;
}

/// The side of each host: for each way to cut their numbers into equal blocks, the first half of
/// every block. An odd block's middle hosts are shared out in order.
std::set<std::vector<bool>> splits_of(int hosts) {
  std::set<std::vector<bool>> splits;
  for (int block = 1; block <= hosts; ++block) {
    if (hosts % block != 0) continue;
    std::vector<bool> side(hosts);
    for (int host = 0; host < hosts; ++host)
      side[host] = host % block * (hosts / block) + host / block >= hosts / 2;
    splits.insert(side);
  }
  return splits;
}

}  // namespace

double bisection_bandwidth(const Topology& topology) {
  const int hosts = topology.workers();
  if (hosts < 2) return 0;
  const auto takes_part = [&](int device) { return device < hosts || device >= topology.hosts(); };
  std::map<std::pair<int, int>, std::int64_t> capacities;
  for (const Topology::Link& link : topology.links()) {
    if (takes_part(link.one) && takes_part(link.other)) {
      capacities[std::minmax(link.one, link.other)] +=
          static_cast<std::int64_t>(link.spec.rate.bits_per_second() / 1000);
    }
  }
  const std::size_t source = topology.devices().size();
  const std::size_t sink = source + 1;
  Graph graph(sink + 1);
  for (const auto& [ends, capacity] : capacities) join(graph, ends.first, ends.second, capacity);
  std::vector<std::array<Traits::edge_descriptor, 2>> sides;
  sides.reserve(hosts);
  for (int host = 0; host < hosts; ++host)
    sides.push_back({join(graph, source, host, 0), join(graph, host, sink, 0)});

  constexpr std::int64_t kUnlimited = std::int64_t{1} << 44;
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const std::vector<bool>& split : splits_of(hosts)) {
    for (int host = 0; host < hosts; ++host) {
      const int side = split[host] ? 1 : 0;
      graph[sides[host][side]].capacity = kUnlimited;
      graph[sides[host][1 - side]].capacity = 0;
    }
    least = std::min(
        least, boykov_kolmogorov_max_flow(graph, get(&Arc::capacity, graph),
                                          get(&Arc::residual, graph), get(&Arc::reverse, graph),
                                          get(boost::vertex_index, graph), source, sink));
  }
  return 1000 * static_cast<double>(least);
}

}  // namespace weft
