#include <fmt/format.h>

#include "jobs/wildcards.hpp"
#include "traces/trace.hpp"

namespace weft {

/// A message counts under each of its forms. A receive takes one from its own form, and from each
/// wider one.
void count_messages(const Trace& trace, Section& section) {
  std::map<Envelope, std::int64_t> left;
  std::int64_t unreceived = 0;
  for_each_node(trace, [&](NodeId id, const Operation& operation) {
    if (operation.kind != Action::send && operation.kind != Action::receive) return;
    if (operation.peer >= std::ssize(trace.ranks)) {
      throw InputError(
          trace.ranks[id.rank].where(id.node),
          fmt::format("rank {} is missing: {} of rank {} needs it, and the trace has ranks 0 to {}",
                      operation.peer, trace.describe(id.rank, id.node), id.rank,
                      trace.ranks.size() - 1));
    }
    unreceived += operation.kind == Action::send ? 1 : -1;
    if (operation.kind == Action::receive) return;
    for (const Envelope& form : wildcard_forms(Envelope::of(id.rank, operation))) ++left[form];
  });
  for_each_node(trace, [&](NodeId id, const Operation& operation) {
    if (operation.kind != Action::receive) return;
    for (const Envelope& form : wildcard_forms(Envelope::of(id.rank, operation))) {
      if (--left[form] >= 0) continue;
      throw InputError(trace.ranks[id.rank].where(id.node),
                       fmt::format("{} of rank {} is a receive with no send to match it",
                                   trace.describe(id.rank, id.node), id.rank));
    }
  });
  if (unreceived > 0)
    section.warn("file", fmt::format("has {} sends that nothing receives", unreceived));
}

}  // namespace weft
