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
  DryRun(Trace& trace, const Job& job, Rate rate)
      : trace_(trace),
        job_(job),
        seconds_a_byte_(8 / static_cast<double>(rate.bits_per_second())),
        added_(trace.ranks.size()),
        groups_(job.groups.size()) {
    for (Trace::StoredRank& rank : trace.ranks) index_edges(rank);
    for_each_node(trace, [&](NodeId id, const Operation& operation) {
      if (waits(id) == 0) ready_.push_back(id);
      if (operation.kind == Action::receive && Envelope::of(id.rank, operation).has_wildcard())
        queues_[Envelope::of(id.rank, operation)];
    });
  }

  EdgesByRank run() {
    for (settle(); !ends_.empty(); settle()) now_ = ends_.top().first;
    std::optional<NodeId> stuck;
    for_each_node(trace_, [&](NodeId id, const Operation& /*operation*/) {
      if (waits(id) != kEnded) stuck = stuck.value_or(id);
    });
    if (!stuck) return std::move(added_);
    note_blockers();
    refuse_cycle(trace_, *stuck, [&](NodeId id) { return blockers_.at(id); });
  }

 private:
  /// In place of a node's count of what it waits for.
  static constexpr int kEnded = -1;

  struct Queue {
    std::int64_t messages = 0;
    std::vector<NodeId> receives;
    std::size_t served = 0;
  };
  using Meeting = std::vector<NodeId>;  // the members that have come
  struct Turns {
    std::set<int> ready;  // collectives, on all the group's ranks
    Meeting last;
    double free_at = 0;
  };
  using End = std::pair<double, NodeId>;

  int& waits(NodeId id) { return waits_[id.rank][id.node]; }
  Trace::Node node_of(NodeId id) const { return trace_.ranks[id.rank].nodes[id.node]; }
  Operation operation_of(NodeId id) const { return node_of(id).operation; }
  int number_of(NodeId id) const { return node_of(id).meeting; }
  const Call& call_of(NodeId id) const { return job_.calls[operation_of(id).call]; }
  double time_of(std::int64_t bytes) const {
    return kLatency + static_cast<double>(bytes) * seconds_a_byte_;
  }

  /// How long a collective would take round a ring.
  double time_of(const Task& task, std::int64_t ranks) const {
    const std::int64_t steps = (task.kind == Collective::all_reduce ? 2 : 1) * (ranks - 1);
    return static_cast<double>(steps) * time_of(task.bytes / ranks);
  }

  void index_edges(Trace::StoredRank& rank) {
    std::vector<Trace::Node> nodes = rank.nodes.load();
    std::vector<Trace::Edge> edges = rank.edges.load();
    std::ranges::sort(edges, {},
                      [](const Trace::Edge& edge) { return std::pair(edge.earlier, edge.later); });
    std::vector<int>& counts = waits_.emplace_back(nodes.size());
    for (int index = static_cast<int>(edges.size()) - 1; index >= 0; --index) {
      ++counts[edges[index].later];
      nodes[edges[index].earlier].first_successor = index;
    }
    rank.nodes.set(0, nodes);
    edges_.emplace_back(*trace_.pages, edges);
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
    const int number = group.ready.extract(group.ready.begin()).value();
    Meeting next = std::move(meetings_.extract(number).mapped());
    std::ranges::sort(next);
    group.free_at = now_ + time_of(call_of(next.front()).task, std::ssize(next));
    for (std::size_t member = 0; member < next.size(); ++member) {
      const NodeId id = next[member];
      ends_.emplace(group.free_at, id);
      if (!group.last.empty()) added_[id.rank].push_back({group.last[member].node, id.node});
    }
    group.last = std::move(next);
  }

  void release(NodeId id, bool has_ended) {
    if (has_ended) waits(id) = kEnded;
    const PagedArray<Trace::Edge>& edges = edges_[id.rank];
    for (std::size_t index = node_of(id).first_successor; index < edges.size(); ++index) {
      const Trace::Edge edge = edges[index];
      if (edge.earlier != id.node) break;
      if (edge.needs_only_start != has_ended && --waits({id.rank, edge.later}) == 0)
        ready_.push_back({id.rank, edge.later});
    }
  }

  /// A queue with no wildcard is kept only while something waits in it.
  void serve(const Envelope& form, Queue& queue) {
    for (; queue.messages > 0 && queue.served < queue.receives.size(); --queue.messages)
      release(queue.receives[queue.served++], true);
    if (queue.served < queue.receives.size()) return;
    queue.receives.clear();
    queue.served = 0;
    if (queue.messages == 0 && !form.has_wildcard()) queues_.erase(form);
  }

  void begin(NodeId id) {
    release(id, false);
    const Operation operation = operation_of(id);
    switch (operation.kind) {
      case Action::compute: {
        double& free_at = units_[{id.rank, operation.unit}];
        free_at = std::max(free_at, now_) + in_seconds(operation.duration);
        return ends_.emplace(free_at, id);
      }
      case Action::send:
        return ends_.emplace(now_ + time_of(operation.bytes), id);
      case Action::receive: {
        const Envelope form = Envelope::of(id.rank, operation);
        Queue& queue = queues_[form];
        queue.receives.push_back(id);
        return serve(form, queue);
      }
      case Action::collective:
        return join_meeting(id);
      case Action::join:
        return release(id, true);
    }
  }

  void join_meeting(NodeId id) {
    const int group = call_of(id).group;
    Meeting& meeting = meetings_[number_of(id)];
    meeting.push_back(id);
    if (meeting.size() < job_.groups[group].ranks.size()) return;
    groups_[group].ready.insert(number_of(id));
    stirred_.push_back(group);
  }

  void end(NodeId id) {
    release(id, true);
    const Operation operation = operation_of(id);
    if (operation.kind == Action::collective) stirred_.push_back(call_of(id).group);
    if (operation.kind != Action::send) return;
    const Envelope message = Envelope::of(id.rank, operation);
    queues_.try_emplace(message);
    for (const Envelope& form : wildcard_forms(message)) {
      const auto queue = queues_.find(form);
      if (queue == queues_.end()) continue;
      ++queue->second.messages;
      serve(form, queue->second);
    }
  }

  void note_blockers() {
    std::map<Envelope, NodeId> unsent;
    std::map<int, NodeId> absent;
    for_each_node(trace_, [&](NodeId id, const Operation& operation) {
      if (waits(id) <= 0) return;
      if (operation.kind == Action::collective) absent.emplace(number_of(id), id);
      if (operation.kind != Action::send) return;
      for (const Envelope& form : wildcard_forms(Envelope::of(id.rank, operation)))
        unsent.emplace(form, id);
    });
    for_each_node(trace_, [&](NodeId id, const Operation& operation) {
      if (waits(id) != 0) return;
      blockers_[id] = operation.kind == Action::receive
                          ? unsent.at(Envelope::of(id.rank, operation))
                          : absent.at(number_of(id));
    });
    for (int rank = 0; rank < std::ssize(edges_); ++rank) {
      for (const Trace::Edge& edge : edges_[rank].load()) {
        const int earlier = waits({rank, edge.earlier});
        if (edge.needs_only_start ? earlier > 0 : earlier != kEnded)
          blockers_[{rank, edge.later}] = {rank, edge.earlier};
      }
    }
  }

  const Trace& trace_;
  const Job& job_;
  double seconds_a_byte_;
  double now_ = 0;  // in seconds, since a trace's sum of times may pass what `Time` holds
  std::vector<std::vector<int>> waits_;  // these three by rank
  std::vector<PagedArray<Trace::Edge>> edges_;
  EdgesByRank added_;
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

EdgesByRank dry_run(Trace& trace, const Job& job, Rate rate) {
  return DryRun(trace, job, rate).run();
}

}  // namespace weft
