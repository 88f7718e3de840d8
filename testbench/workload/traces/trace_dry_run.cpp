// Runs a trace with no fabric, to find what would make it wait for ever, and the order in which a
// group's collectives become ready. All its ranks must keep to one order, so that is fixed here.

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <queue>
#include <set>

#include "jobs/wildcards.hpp"
#include "traces/trace.hpp"

namespace weft {
namespace {

constexpr std::size_t kMostNamedInACycle = 12;
/// Of any message, in seconds. Only the order of events counts here.
constexpr double kLatency = 1e-6;

/// Follows `waits_for` until it comes round, and names that cycle.
[[noreturn]] void refuse_cycle(const Trace& trace, NodeId start,
                               const std::function<NodeId(NodeId)>& waits_for) {
  std::set<NodeId> seen;
  while (seen.insert(start).second) start = waits_for(start);
  std::vector<NodeId> cycle{start};
  while (waits_for(cycle.back()) != start) cycle.push_back(waits_for(cycle.back()));
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  std::vector<std::string> names;
  for (const auto [rank, node] : std::span(cycle).first(std::min(cycle.size(), kMostNamedInACycle)))
    names.push_back(fmt::format("{} of rank {}", trace.describe(rank, node), rank));
  if (cycle.size() > kMostNamedInACycle)
    names.push_back(fmt::format("{} more", cycle.size() - kMostNamedInACycle));
  throw InputError(
      trace.ranks[cycle.front().rank].where(cycle.front().node),
      fmt::format(
          "a dependency cycle: each of these waits for the next, and the last for the first: {}",
          fmt::join(names, "; ")));
}

/// A pass over a trace before the run, which finds the operations that could never end. Only the
/// real run tells which message a wildcard gets, so here each form of receive has a copy of its
/// own.
class DryRun {
 public:
  DryRun(Trace& trace, const CollectiveNumbers& collectives, const Job& job, Rate rate)
      : trace_(trace),
        collectives_(collectives),
        job_(job),
        seconds_a_byte_(8 / static_cast<double>(rate.bits_per_second())),
        groups_(job.groups.size()) {
    for (const Trace::Rank& rank : trace.ranks) {
      std::vector<State>& states = states_.emplace_back(rank.nodes.size());
      std::vector<Trace::Edge>& edges = edges_.emplace_back(rank.edges);
      std::ranges::sort(
          edges, {}, [](const Trace::Edge& edge) { return std::pair(edge.earlier, edge.later); });
      for (const Trace::Edge& edge : edges) ++states[edge.later].waits;
    }
    for_each_node(trace, [&](NodeId id, const Operation& operation) {
      if (state(id).waits == 0) ready_.push_back(id);
      if (operation.kind == Action::collective) meetings_[number_of(id)].members.push_back(id);
      if (operation.kind == Action::receive) queues_[Envelope::of(id.rank, operation)];
    });
  }

  void run() {
    for (settle(); !ends_.empty(); settle()) now_ = ends_.top().first;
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
  struct Turns {
    std::set<int> ready;  // collectives, on all the group's ranks
    const Meeting* last = nullptr;
    double free_at = 0;
  };
  using End = std::pair<double, NodeId>;

  State& state(NodeId id) { return states_[id.rank][id.node]; }
  const Operation& operation_of(NodeId id) const {
    return trace_.ranks[id.rank].nodes[id.node].operation;
  }
  int number_of(NodeId id) const { return collectives_[id.rank].at(id.node); }
  const Call& call_of(NodeId id) const { return job_.calls[operation_of(id).call]; }
  double time_of(std::int64_t bytes) const {
    return kLatency + static_cast<double>(bytes) * seconds_a_byte_;
  }

  /// How long a collective would take round a ring.
  double time_of(const Task& task, std::int64_t ranks) const {
    const std::int64_t steps = (task.kind == Collective::all_reduce ? 2 : 1) * (ranks - 1);
    return static_cast<double>(steps) * time_of(task.bytes / ranks);
  }

  /// Groups choose last, among all that is ready by now.
  void settle() {
    while (true) {
      for (; !ready_.empty(); ready_.pop_front()) begin(ready_.front());
      if (ends_.empty() || ends_.top().first > now_) break;
      const NodeId id = ends_.top().second;
      ends_.pop();
      end(id);
    }
    for (const int group : std::exchange(stirred_, {})) take_turn(groups_[group]);
  }

  void take_turn(Turns& group) {
    if (group.ready.empty() || group.free_at > now_) return;
    const Meeting& next = meetings_.at(group.ready.extract(group.ready.begin()).value());
    const Meeting* last = std::exchange(group.last, &next);
    group.free_at = now_ + time_of(call_of(next.members.front()).task, std::ssize(next.members));
    for (std::size_t member = 0; member < next.members.size(); ++member) {
      const NodeId id = next.members[member];
      ends_.emplace(group.free_at, id);
      if (last != nullptr)
        trace_.ranks[id.rank].edges.push_back({last->members[member].node, id.node});
    }
  }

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
    const Operation& operation = operation_of(id);
    switch (operation.kind) {
      case Action::compute: {
        double& free_at = units_[{id.rank, operation.unit}];
        free_at = std::max(free_at, now_) + in_seconds(operation.duration);
        return ends_.emplace(free_at, id);
      }
      case Action::send:
        return ends_.emplace(now_ + time_of(operation.bytes), id);
      case Action::receive: {
        Queue& queue = queues_.at(Envelope::of(id.rank, operation));
        queue.receives.push_back(id);
        return serve(queue);
      }
      case Action::collective:
        if (Meeting& all = meetings_.at(number_of(id)); ++all.present == all.members.size()) {
          groups_[call_of(id).group].ready.insert(number_of(id));
          stirred_.push_back(call_of(id).group);
        }
        return;
      case Action::join:
        return release(id, true);
    }
  }

  void end(NodeId id) {
    release(id, true);
    const Operation& operation = operation_of(id);
    if (operation.kind == Action::collective) stirred_.push_back(call_of(id).group);
    if (operation.kind != Action::send) return;
    for (const Envelope& form : wildcard_forms(Envelope::of(id.rank, operation))) {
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
      if (operation.kind == Action::collective) absent.emplace(number_of(id), id);
      if (operation.kind != Action::send) return;
      for (const Envelope& form : wildcard_forms(Envelope::of(id.rank, operation)))
        unsent.emplace(form, id);
    });
    for_each_node(trace_, [&](NodeId id, const Operation& operation) {
      if (state(id).waits > 0 || state(id).has_ended) return;
      blockers_[id] = operation.kind == Action::receive
                          ? unsent.at(Envelope::of(id.rank, operation))
                          : absent.at(number_of(id));
    });
    for (int rank = 0; rank < std::ssize(edges_); ++rank) {
      for (const Trace::Edge& edge : edges_[rank]) {
        const State& earlier = states_[rank][edge.earlier];
        if (edge.needs_only_start ? earlier.waits > 0 : !earlier.has_ended)
          blockers_[{rank, edge.later}] = {rank, edge.earlier};
      }
    }
  }

  Trace& trace_;
  const CollectiveNumbers& collectives_;
  const Job& job_;
  double seconds_a_byte_;
  double now_ = 0;  // in seconds, since a trace's sum of times may pass what `Time` holds
  std::vector<std::vector<State>> states_;  // these two by rank
  std::vector<std::vector<Trace::Edge>> edges_;
  std::deque<NodeId> ready_;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
  std::map<std::pair<int, int>, double> units_;  // when each is free, by rank and number
  std::map<Envelope, Queue> queues_;
  std::map<int, Meeting> meetings_;
  std::vector<Turns> groups_;
  std::vector<int> stirred_;  // groups that may have a collective to begin
  std::map<NodeId, NodeId> blockers_;
};

}  // namespace

void dry_run(Trace& trace, const CollectiveNumbers& collectives, const Job& job, Rate rate) {
  DryRun(trace, collectives, job, rate).run();
}

}  // namespace weft
