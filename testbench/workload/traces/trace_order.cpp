#include <algorithm>
#include <queue>

#include "traces/trace.hpp"

namespace weft {
namespace {

/// Those that wait for nothing come first, since they must all be unfolded at the start.
std::vector<int> order_of(const Trace::Rank& rank) {
  std::vector<int> waits(rank.nodes.size());
  std::vector<Trace::Edge> edges = rank.edges;
  std::ranges::sort(edges, {}, &Trace::Edge::earlier);
  for (const Trace::Edge& edge : edges) ++waits[edge.later];
  std::priority_queue<std::pair<bool, int>, std::vector<std::pair<bool, int>>, std::greater<>> free;
  for (int node = 0; node < std::ssize(waits); ++node) {
    if (waits[node] == 0) free.emplace(false, node);
  }
  std::vector<int> order;
  while (!free.empty()) {
    const int node = order.emplace_back(free.top().second);
    free.pop();
    for (const Trace::Edge& edge :
         std::ranges::equal_range(edges, node, {}, &Trace::Edge::earlier)) {
      if (--waits[edge.later] == 0) free.emplace(true, edge.later);
    }
  }
  return order;
}

/// A node is needed once the last of those that it waits for may end or begin next. Returns how
/// many are needed at the start.
int find_when_needed(Trace::Rank& rank) {
  std::vector<int> last_awaited(rank.nodes.size(), kNoOperation);
  for (const Trace::Edge& edge : rank.edges) {
    if (!edge.needs_only_start)
      last_awaited[edge.later] = std::max(last_awaited[edge.later], edge.earlier);
  }
  // What waits only for others to begin is needed when they are.
  for (const Trace::Edge& edge : rank.edges) {
    if (edge.needs_only_start)
      last_awaited[edge.later] = std::max(last_awaited[edge.later], last_awaited[edge.earlier]);
  }
  int at_start = 0;
  for (int node = 0; const int awaited : last_awaited)
    (awaited == kNoOperation ? at_start : rank.nodes[awaited].needed) = ++node;
  return at_start;
}

}  // namespace

std::vector<int> in_file_order(const Trace::Rank& rank) {
  std::vector<Trace::Edge> edges = rank.edges;
  std::ranges::sort(edges, {},
                    [](const Trace::Edge& edge) { return std::pair(edge.later, edge.earlier); });
  std::vector<int> order;
  std::vector<bool> is_seen(rank.nodes.size());
  std::vector<std::pair<int, std::span<const Trace::Edge>>>
      path;  // each with the edges it has left
  const auto visit = [&](int node) {
    if (is_seen[node]) return;
    is_seen[node] = true;
    path.emplace_back(node, std::ranges::equal_range(edges, node, {}, &Trace::Edge::later));
  };
  for (int first = 0; first < std::ssize(rank.nodes); ++first) {
    for (visit(first); !path.empty();) {
      auto& [node, left] = path.back();
      if (left.empty()) {
        order.push_back(node);
        path.pop_back();
      } else {
        visit(std::exchange(left, left.subspan(1)).front().earlier);
      }
    }
  }
  return order;
}

void sort_nodes(Trace& trace, const EdgesByRank& more) {
  for (auto added = more.begin(); Trace::StoredRank & stored : trace.ranks) {
    Trace::Rank rank = stored.load();
    std::ranges::copy(*added++, std::back_inserter(rank.edges));
    std::vector<int> places(rank.nodes.size());
    std::vector<Trace::Node> sorted;
    sorted.reserve(places.size());
    for (const int node : order_of(rank)) {
      places[node] = static_cast<int>(sorted.size());
      sorted.push_back(rank.nodes[node]);
    }
    rank.nodes = std::move(sorted);
    for (Trace::Edge& edge : rank.edges)
      edge = {places[edge.earlier], places[edge.later], edge.needs_only_start};
    std::ranges::sort(rank.edges, {}, &Trace::Edge::later);
    stored.first_needed = find_when_needed(rank);
    stored.nodes.set(0, rank.nodes);
    stored.edges = {*trace.pages, rank.edges};
  }
}

}  // namespace weft
