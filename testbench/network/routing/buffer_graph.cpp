#include "routing/buffer_graph.hpp"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <optional>

namespace weft {
namespace {

using Graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, unsigned, std::size_t>;

struct FirstBackEdge : boost::default_dfs_visitor {
  std::optional<Graph::edge_descriptor>* found;

  void back_edge(Graph::edge_descriptor edge, const Graph& /*graph*/) const {
    if (!*found) *found = edge;
  }
};

}  // namespace

std::vector<int> find_cycle(int vertices, const std::vector<std::pair<int, int>>& edges) {
  const Graph graph(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(), vertices);
  std::optional<Graph::edge_descriptor> closing;
  std::vector<boost::default_color_type> colours(vertices);
  depth_first_search(graph, FirstBackEdge{{}, &closing}, colours.data());
  if (!closing) return {};

  const unsigned first = target(*closing, graph);
  std::vector<unsigned> parents(vertices);
  std::ranges::fill(colours, boost::white_color);
  boost::queue<unsigned> queue;
  breadth_first_visit(
      graph, first, queue,
      boost::make_bfs_visitor(boost::record_predecessors(parents.data(), boost::on_tree_edge())),
      colours.data());
  std::vector<int> cycle{static_cast<int>(source(*closing, graph))};
  while (std::cmp_not_equal(cycle.back(), first))
    cycle.push_back(static_cast<int>(parents[cycle.back()]));
  std::ranges::reverse(cycle);
  return cycle;
}

}  // namespace weft
