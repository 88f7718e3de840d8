// Runs a trace with no time, to find what would make it wait for ever.

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "traces/trace.hpp"

namespace weft {
namespace {

struct Envelope {
  int to;
  int from;
  std::int64_t tag;

  auto operator<=>(const Envelope&) const = default;
};

Envelope envelope_of(int rank, const Operation& operation) {
  return operation.kind == Action::send ? Envelope{operation.peer, rank, operation.tag}
                                        : Envelope{rank, operation.peer, operation.tag};
}

void for_each_node(const Trace& trace, auto visit) {
  for (int rank = 0; rank < std::ssize(trace.ranks); ++rank) {
    for (int node = 0; const Trace::Node& each : trace.ranks[rank].nodes)
      visit(NodeId{rank, node++}, each.operation);
  }
}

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
    for (const Envelope& form : wildcard_forms(envelope_of(id.rank, operation))) ++left[form];
  });
  for_each_node(trace, [&](NodeId id, const Operation& operation) {
    if (operation.kind != Action::receive) return;
    auto forms = wildcard_forms(envelope_of(id.rank, operation));
    std::ranges::sort(forms);
    for (const Envelope& form :
         std::ranges::subrange(forms.begin(), std::unique(forms.begin(), forms.end()))) {
      if (--left[form] >= 0) continue;
      throw InputError(trace.ranks[id.rank].where(id.node),
                       fmt::format("{} of rank {} is a receive with no send to match it",
                                   trace.describe(id.rank, id.node), id.rank));
    }
  });
  if (unreceived > 0)
    section.warn("file", fmt::format("has {} sends that nothing receives", unreceived));
}

/// Time decides which message a wildcard gets, so here each form of receive has a copy of its own.
class DryRun {
 public:
  DryRun(const Trace& trace, const std::vector<std::map<int, int>>& collectives)
      : trace_(trace), collectives_(collectives) {
    for (const Trace::Rank& rank : trace.ranks) {
      std::vector<State>& states = states_.emplace_back(rank.nodes.size());
      std::vector<Trace::Edge>& edges = edges_.emplace_back(rank.edges);
      std::ranges::sort(edges, {}, &Trace::Edge::earlier);
      for (const Trace::Edge& edge : edges) ++states[edge.later].waits;
    }
    for_each_node(trace, [&](NodeId id, const Operation& operation) {
      if (state(id).waits == 0) ready_.push_back(id);
      if (operation.kind == Action::collective) meeting(id).members.push_back(id);
      if (operation.kind == Action::receive) queues_[envelope_of(id.rank, operation)];
    });
  }

  void check() {
    for (; !ready_.empty(); ready_.pop_front()) begin(ready_.front());
    std::optional<NodeId> stuck;
    for_each_node(trace_, [&](NodeId id, const Operation& /*operation*/) {
      if (!state(id).has_ended) stuck = stuck.value_or(id);
    });
    if (!stuck) return;
    note_blockers();
    refuse_cycle(trace_, *stuck, [&](NodeId id) { return blockers_.at(id); });
  }

 private:
  struct State {
    int waits = 0;
    bool has_ended = false;
  };
  struct Queue {
    std::int64_t messages = 0;
    std::vector<NodeId> receives;
    std::size_t served = 0;
  };
  struct Meeting {
    std::vector<NodeId> members;
    std::size_t present = 0;
  };

  State& state(NodeId id) { return states_[id.rank][id.node]; }
  Meeting& meeting(NodeId id) { return meetings_[collectives_[id.rank].at(id.node)]; }

  void release(NodeId id, bool has_ended) {
    state(id).has_ended = has_ended;
    for (const Trace::Edge& edge :
         std::ranges::equal_range(edges_[id.rank], id.node, {}, &Trace::Edge::earlier)) {
      if (edge.needs_only_start != has_ended && --states_[id.rank][edge.later].waits == 0)
        ready_.push_back({id.rank, edge.later});
    }
  }

  void serve(Queue& queue) {
    for (; queue.messages > 0 && queue.served < queue.receives.size(); --queue.messages)
      release(queue.receives[queue.served++], true);
  }

  void begin(NodeId id) {
    release(id, false);
    const Operation& operation = trace_.ranks[id.rank].nodes[id.node].operation;
    if (operation.kind == Action::receive) {
      Queue& queue = queues_.at(envelope_of(id.rank, operation));
      queue.receives.push_back(id);
      return serve(queue);
    }
    if (operation.kind == Action::collective) {
      Meeting& all = meeting(id);
      if (++all.present < all.members.size()) return;
      for (const NodeId member : all.members) release(member, true);
      return;
    }
    release(id, true);
    if (operation.kind != Action::send) return;
    for (const Envelope& form : wildcard_forms(envelope_of(id.rank, operation))) {
      const auto queue = queues_.find(form);
      if (queue == queues_.end()) continue;
      ++queue->second.messages;
      serve(queue->second);
    }
  }

  void note_blockers() {
    std::map<Envelope, NodeId> unsent;
    std::map<int, NodeId> absent;
    for_each_node(trace_, [&](NodeId id, const Operation& operation) {
      if (state(id).waits == 0) return;
      if (operation.kind == Action::collective)
        absent.emplace(collectives_[id.rank].at(id.node), id);
      if (operation.kind != Action::send) return;
      for (const Envelope& form : wildcard_forms(envelope_of(id.rank, operation)))
        unsent.emplace(form, id);
    });
    for_each_node(trace_, [&](NodeId id, const Operation& operation) {
      if (state(id).waits > 0 || state(id).has_ended) return;
      blockers_[id] = operation.kind == Action::receive
                          ? unsent.at(envelope_of(id.rank, operation))
                          : absent.at(collectives_[id.rank].at(id.node));
    });
    for (int rank = 0; rank < std::ssize(edges_); ++rank) {
      for (const Trace::Edge& edge : edges_[rank]) {
        const State& earlier = states_[rank][edge.earlier];
        if (edge.needs_only_start ? earlier.waits > 0 : !earlier.has_ended)
          blockers_[{rank, edge.later}] = {rank, edge.earlier};
      }
    }
  }

  const Trace& trace_;
  const std::vector<std::map<int, int>>& collectives_;
  std::vector<std::vector<State>> states_;  // these two by rank
  std::vector<std::vector<Trace::Edge>> edges_;
  std::deque<NodeId> ready_;
  std::map<Envelope, Queue> queues_;
  std::map<int, Meeting> meetings_;
  std::map<NodeId, NodeId> blockers_;
};

}  // namespace

void check_messages(const Trace& trace, const std::vector<std::map<int, int>>& collectives,
                    Section& section) {
  count_messages(trace, section);
  DryRun(trace, collectives).check();
}

}  // namespace weft
