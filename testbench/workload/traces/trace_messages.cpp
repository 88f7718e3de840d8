#include <fmt/format.h>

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

struct Matching {
  std::int64_t unreceived;
  bool has_rivals = false;
};

/// A message counts under each of its forms. A receive takes one from
/// its own form, and from each wider one.
Matching match_receives(const Trace& trace, int rank, const std::vector<Envelope>& sends) {
  std::map<Envelope, std::int64_t> left;
  for (const Envelope& send : sends) {
    for (const Envelope& form : wildcard_forms(send)) ++left[form];
  }
  Matching matching{std::ssize(sends)};
  std::set<Envelope> asked;
  const Trace::StoredRank& own = trace.ranks[rank];
  for (int node = 0; node < std::ssize(own.nodes); ++node) {
    const Operation operation = own.nodes[node].operation;
    if (operation.kind != Action::receive) continue;
    --matching.unreceived;
    matching.has_rivals =
        matching.has_rivals || !asked.insert(Envelope::of(rank, operation)).second;
    for (const Envelope& form : wildcard_forms(Envelope::of(rank, operation))) {
      if (--left[form] >= 0) continue;
      throw InputError(own.where(node),
                       fmt::format("{} of rank {} is a receive with no send to match it",
                                   trace.describe(rank, node), rank));
    }
  }
  return matching;
}

}  // namespace

void count_messages(const Trace& trace, Section& section, Job& job) {
  PagedFile pages;
  std::int64_t unreceived = 0;
  for (int rank = 0; const PagedArray<Envelope>& sends : sends_by_receiver(trace, pages)) {
    const Matching matching = match_receives(trace, rank++, sends.load());
    unreceived += matching.unreceived;
    job.has_rival_receives |= matching.has_rivals;
  }
  if (unreceived > 0)
    section.warn("file", fmt::format("has {} sends that nothing receives", unreceived));
}

}  // namespace weft
