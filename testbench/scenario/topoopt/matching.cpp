// By LEMON: Boost.Graph 1.81's weighted matching crashes on some graphs of a few dozen vertices.

#include "topoopt/matching.hpp"

#include <lemon/matching.h>
#include <lemon/smart_graph.h>

namespace weft {

std::vector<HostPair> heaviest_matching(int hosts,
                                        const std::map<HostPair, std::int64_t>& weights) {
  using Graph = lemon::SmartGraph;
  Graph graph;
  Graph::EdgeMap<std::int64_t> edges(graph);
  for (int host = 0; host < hosts; ++host) graph.addNode();
  for (const auto& [pair, weight] : weights)
    edges[graph.addEdge(Graph::nodeFromId(pair.first), Graph::nodeFromId(pair.second))] = weight;

  lemon::MaxWeightedMatching<Graph, Graph::EdgeMap<std::int64_t>> matching(graph, edges);
  matching.run();
  std::vector<HostPair> pairs;
  int edge = 0;
  for (const auto& each : weights) {
    if (matching.matching(Graph::edgeFromId(edge++))) pairs.push_back(each.first);
  }
  return pairs;
}

}  // namespace weft
