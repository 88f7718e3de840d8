#include <fmt/ranges.h>

#include <algorithm>
#include <queue>
#include <set>

#include "traces/trace.hpp"

namespace weft {
namespace {

constexpr std::size_t kMostNamed = 12;

/// Those that wait for nothing come first, since they must all be unfolded at the start. Nodes on
/// or behind a cycle are left out.
std::vector<int> order_of(const Trace::Rank& rank) {
  std::vector<int> waits(rank.nodes.size());
  std::vector<Trace::Edge> edges = rank.edges;
  std::ranges::sort(edges, {}, &Trace::Edge::earlier);
  for (const Trace::Edge& edge : edges) ++waits[edge.later];
  std::priority_queue<std::pair<bool, int>, std::vector<std::pair<bool, int>>, std::greater<>> free;
  for (int node = 0; node < std::ssize(waits); ++node) {
    if (waits[node] == 0) free.emplace(rank.nodes[node].operation.kind == Action::collective, node);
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

}  // namespace

std::string Trace::describe(int rank, int node) const {
  const auto& [operation, name, line] = ranks[rank].nodes[node];
  if (operation.kind != Action::send && operation.kind != Action::receive) return name;
  return fmt::format(
      "{} ({} {}, {})", name, operation.kind == Action::send ? "send to" : "receive from",
      operation.peer == kAnyRank ? "any rank" : fmt::format("rank {}", operation.peer),
      operation.tag == kAnyTag ? "any tag" : fmt::format("tag {}", operation.tag));
}

void refuse_cycle(const Trace& trace, NodeId start,
                  const std::function<NodeId(NodeId)>& waits_for) {
  std::set<NodeId> seen;
  while (seen.insert(start).second) start = waits_for(start);
  std::vector<NodeId> cycle{start};
  while (waits_for(cycle.back()) != start) cycle.push_back(waits_for(cycle.back()));
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  std::vector<std::string> names;
  for (const auto [rank, node] : std::span(cycle).first(std::min(cycle.size(), kMostNamed)))
    names.push_back(fmt::format("{} of rank {}", trace.describe(rank, node), rank));
  if (cycle.size() > kMostNamed) names.push_back(fmt::format("{} more", cycle.size() - kMostNamed));
  throw InputError(
      trace.ranks[cycle.front().rank].where(cycle.front().node),
      fmt::format(
          "a dependency cycle: each of these waits for the next, and the last for the first: {}",
          fmt::join(names, "; ")));
}

void sort_nodes(Trace& trace) {
  for (int number = 0; Trace::Rank & rank : trace.ranks) {
    const std::vector<int> order = order_of(rank);
    std::vector<int> places(rank.nodes.size(), -1);
    for (int place = 0; const int node : order) places[node] = place++;
    if (order.size() < places.size()) {
      std::vector<int> blockers(places.size());
      for (const Trace::Edge& edge : rank.edges) {
        if (places[edge.earlier] < 0) blockers[edge.later] = edge.earlier;
      }
      refuse_cycle(trace,
                   {number, static_cast<int>(std::ranges::find(places, -1) - places.begin())},
                   [&](NodeId id) { return NodeId{id.rank, blockers[id.node]}; });
    }
    std::vector<Trace::Node> sorted;
    sorted.reserve(order.size());
    for (const int node : order) sorted.push_back(std::move(rank.nodes[node]));
    rank.nodes = std::move(sorted);
    for (Trace::Edge& edge : rank.edges)
      edge = {places[edge.earlier], places[edge.later], edge.needs_only_start};
    ++number;
  }
}

}  // namespace weft
