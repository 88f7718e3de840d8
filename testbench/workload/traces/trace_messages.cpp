#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "jobs/wildcards.hpp"
#include "traces/trace.hpp"

namespace weft {
namespace {

/// The envelopes of the messages to each rank.
std::vector<PagedArray<Envelope>> sends_by_receiver(const Trace& trace, PagedFile& pages) {
  std::vector<std::size_t> counts(trace.ranks.size());
  for_each_node(trace, [&](NodeId id, const Operation& operation) {
    if (operation.kind != Action::send && operation.kind != Action::receive) return;
    if (operation.peer >= std::ssize(trace.ranks)) {
      throw InputError(
          trace.ranks[id.rank].where(id.node),
          fmt::format("rank {} is missing: {} of rank {} needs it, and the trace has ranks 0 to {}",
                      operation.peer, trace.describe(id.rank, id.node), id.rank,
                      trace.ranks.size() - 1));
    }
    if (operation.kind == Action::send) ++counts[operation.peer];
  });
  std::vector<PagedArray<Envelope>> sends;
  sends.reserve(counts.size());
  for (const std::size_t count : counts) sends.emplace_back(pages, count);
  for_each_node(trace, [&](NodeId id, const Operation& operation) {
    if (operation.kind == Action::send)
      sends[operation.peer].set(--counts[operation.peer], Envelope::of(id.rank, operation));
  });
  return sends;
}

/// A message counts under each of its forms. A receive takes one from its own form, and from each
/// wider one. Returns how many are left.
std::int64_t match_receives(const Trace& trace, int rank, const std::vector<Envelope>& sends) {
  std::map<Envelope, std::int64_t> left;
  for (const Envelope& send : sends) {
    for (const Envelope& form : wildcard_forms(send)) ++left[form];
  }
  std::int64_t unreceived = std::ssize(sends);
  const Trace::StoredRank& own = trace.ranks[rank];
  for (int node = 0; node < std::ssize(own.nodes); ++node) {
    const Operation operation = own.nodes[node].operation;
    if (operation.kind != Action::receive) continue;
    --unreceived;
    for (const Envelope& form : wildcard_forms(Envelope::of(rank, operation))) {
      if (--left[form] >= 0) continue;
      throw InputError(own.where(node),
                       fmt::format("{} of rank {} is a receive with no send to match it",
                                   trace.describe(rank, node), rank));
    }
  }
  return unreceived;
}

/// Directly or through others, in a sorted rank.
bool waits_for(const Trace::Rank& rank, int later, int earlier) {
  for (std::set<int, std::greater<>> awaited{later}; !awaited.empty();) {
    const int node = awaited.extract(awaited.begin()).value();
    if (node == earlier) return true;
    for (const Trace::Edge& edge :
         std::ranges::equal_range(rank.edges, node, {}, &Trace::Edge::later)) {
      if (edge.earlier >= earlier) awaited.insert(edge.earlier);
    }
  }
  return false;
}

}  // namespace

void count_messages(const Trace& trace, Section& section) {
  PagedFile pages;
  std::int64_t unreceived = 0;
  for (int rank = 0; const PagedArray<Envelope>& sends : sends_by_receiver(trace, pages))
    unreceived += match_receives(trace, rank++, sends.load());
  if (unreceived > 0)
    section.warn("file", fmt::format("has {} sends that nothing receives", unreceived));
}

bool has_rival_receives(const Trace& trace) {
  for (int number = 0; number < std::ssize(trace.ranks); ++number) {
    const Trace::Rank rank = trace.ranks[number].load();
    std::map<Envelope, int> latest;  // receive
    for (int node = 0; node < std::ssize(rank.nodes); ++node) {
      const Operation& operation = rank.nodes[node].operation;
      if (operation.kind != Action::receive) continue;
      const auto [entry, is_first] = latest.try_emplace(Envelope::of(number, operation), node);
      if (!is_first && !waits_for(rank, node, std::exchange(entry->second, node))) return true;
    }
  }
  return false;
}

}  // namespace weft
