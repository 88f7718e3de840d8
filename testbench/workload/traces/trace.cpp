#include "traces/trace.hpp"

#include <fmt/format.h>

namespace weft {

Trace::StoredRank Trace::store(const Rank& rank) const {
  return {rank.file, {*pages, rank.nodes}, {*pages, rank.edges}, {*pages, rank.collectives}};
}

int Trace::group_number(const std::string& name) {
  return group_numbers.try_emplace(name, group_numbers.size()).first->second;
}

std::string Trace::describe(int rank, int node) const {
  const Node described = ranks[rank].nodes[node];
  const Operation& operation = described.operation;
  if (operation.kind != Action::send && operation.kind != Action::receive) return described.title();
  return fmt::format(
      "{} ({} {}, {})", described.title(),
      operation.kind == Action::send ? "send to" : "receive from",
      operation.peer == kAnyRank ? "any rank" : fmt::format("rank {}", operation.peer),
      operation.tag == kAnyTag ? "any tag" : fmt::format("tag {}", tags.tag_of(operation.tag)));
}

}  // namespace weft
