#include "jobs/group_addresses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace weft {
namespace {

using Ends = QueuePair::Ends;
using Transfer = Schedule::Transfer;

/// One collective whose schedule uses the switches.
struct SwitchCall {
  Job& job;
  int number;  // of the job
  int call;

  Schedule& schedule() const { return job.schedules[call]; }
  int group() const { return job.calls[call].group; }
  const std::vector<int>& ranks() const { return job.groups[group()].ranks; }

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(job.where, fmt::format("job {} cannot use the algorithm {}: {}", job.name,
                                            schedule().algorithm(), why));
  }

  /// Calls `visit(member, channel, axis, transfer, ends)` for each message that is not unicast.
  void for_each_transfer(auto visit) const {
    Round<Transfer> round;
    for (int channel = 0; channel < schedule().channels(); ++channel) {
      for (const Schedule::Stage& stage : schedule().stages(channel)) {
        for (int member = 0; member < schedule().members(); ++member) {
          schedule().fill(member, channel, Schedule::kAllSlices, stage, 0, round);
          for (const auto& [some, ends] :
               {std::pair{&round.sends, Ends::sending}, {&round.receives, Ends::receiving}}) {
            for (const Transfer& each : *some) {
              if (each.via != Via::unicast) visit(member, channel, stage.axis, each, ends);
            }
          }
        }
      }
    }
  }
};

class GroupPlanner {
 public:
  GroupPlanner(const FabricSketch& fabric, Workload& workload)
      : fabric_(fabric), workload_(workload) {}

  void find_trees(const SwitchCall& use) {
    if (use.job.calls[use.call].task.kind == Collective::broadcast &&
        use.schedule().shape().size() > 1)
      use.refuse("a broadcast in the switches needs hosts of one server, or one from each");
    use.for_each_transfer(
        [&](int member, int channel, int axis, const Transfer& each, Ends /*ends*/) {
          const int tree = tree_of(use, member, channel, axis);
          if (each.via == Via::multicast) return;
          reducing_[{use.number, use.call}].insert(tree);
          if (!counted_.insert(tree).second) return;
          for (const auto& [device, node] : workload_.trees[tree].nodes)
            reducers_[device] += node.down.size() > 1 ? 1 : 0;
        });
  }

  /// Each tree that a switch adds for has an equal share of its memory.
  void fit_slices(const SwitchCall& use) {
    const auto trees = reducing_.find({use.number, use.call});
    if (trees == reducing_.end()) return;
    std::int64_t share = std::numeric_limits<std::int64_t>::max();
    for (const int number : trees->second) {
      const SwitchTree& tree = workload_.trees[number];
      for (const auto& [device, node] : tree.nodes)
        share = std::min(
            share, fabric_.networks[tree.network].reduction_bytes / std::max(reducers_[device], 1));
    }
    // Each message may be rounded up by a byte.
    const std::optional<KernelPlan>& kernel = use.job.kernels[use.call];
    const double efficiency = kernel ? kernel->switch_efficiency : 1;
    const auto rounding =
        efficiency < 1 ? std::int64_t{use.job.slots} * use.schedule().members() : 0;
    if (!use.schedule().keep_sums_within(
            static_cast<std::int64_t>(static_cast<double>(share - rounding) * efficiency),
            use.job.slots))
      use.refuse(fmt::format(
          "its share of a switch's reduction_buffer, {} B for each channel, is too small", share));
  }

  void add_queue_pairs(const SwitchCall& use) {
    const auto times = static_cast<double>(use.job.calls[use.call].times);
    use.for_each_transfer([&](int member, int channel, int axis, const Transfer& each, Ends ends) {
      const bool sends = ends == Ends::sending;
      const int own = use.ranks()[member];
      const int peer = use.ranks()[each.peer];
      const QueuePair::Key key{use.number,         use.group(),       channel,  sends ? own : peer,
                               sends ? peer : own, Schedule::kNoRail, each.via, axis};
      const auto [entry, is_new] = pairs_.try_emplace({key, ends}, workload_.queue_pairs.size());
      if (is_new) {
        if (workload_.queue_pairs.size() == kMaxFlows)
          use.refuse(fmt::format("it needs more than {} queue pairs, the limit", kMaxFlows));
        const int host = use.job.hosts[own];
        const int other =
            use.job.hosts[use.ranks()[each.peer != member
                                          ? each.peer
                                          : use.schedule().next_in_line(member, axis)]];
        workload_.queue_pairs.push_back(
            {.key = key,
             .from = sends ? host : other,
             .to = sends ? other : host,
             .slots = static_cast<std::uint16_t>(use.job.slots),
             .hideable = use.job.groups[use.group()].hideable,
             .ends = ends,
             .group_address = address_of(tree_of(use, member, channel, axis), each.via,
                                         use.job.hosts[peer], use.job.slots)});
      }
      workload_.queue_pairs[entry->second].bytes += static_cast<double>(each.bytes) * times;
    });
  }

 private:
  int tree_of(const SwitchCall& use, int member, int channel, int axis) {
    const auto [entry, is_new] =
        trees_.try_emplace({use.number, use.group(), channel, axis, member}, 0);
    if (!is_new) return entry->second;
    std::vector<int> line{member};
    for (int next = member; (next = use.schedule().next_in_line(next, axis)) != member;)
      line.push_back(next);
    std::ranges::sort(line);
    const auto number = static_cast<int>(workload_.trees.size());
    for (int& each : line) {
      trees_[{use.number, use.group(), channel, axis, each}] = number;
      each = use.job.hosts[use.ranks()[each]];
    }
    const std::optional<SwitchTree> tree =
        find_switch_tree(fabric_.topology, fabric_.routes, line, channel, number);
    if (!tree) use.refuse("no tree of switches joins its hosts");
    if (const std::string& why = fabric_.networks[tree->network].lacks_in_switch; !why.empty())
      use.refuse("its network cannot multicast or reduce, since " + why);
    workload_.trees.push_back(*tree);
    return number;
  }

  int address_of(int tree, Via via, int host, int slots) {
    if (via == Via::all_reduce) host = workload_.trees[tree].hosts.front();
    const auto [entry, is_new] =
        addresses_.try_emplace({tree, via, host}, workload_.group_addresses.size());
    if (is_new)
      workload_.group_addresses.push_back({.tree = tree, .via = via, .host = host, .slots = slots});
    return entry->second;
  }

  const FabricSketch& fabric_;
  Workload& workload_;
  std::map<std::array<int, 5>, int> trees_;  // by job, group, channel, axis and member
  std::map<std::pair<int, int>, std::set<int>> reducing_;  // trees, by job and call
  std::set<int> counted_;                                  // all of those
  std::map<int, int> reducers_;                            // and how many add in each switch
  std::map<std::tuple<int, Via, int>, int> addresses_;
  std::map<std::pair<QueuePair::Key, Ends>, std::size_t> pairs_;
};

}  // namespace

void add_group_addresses(const FabricSketch& fabric, Workload& workload) {
  std::vector<SwitchCall> uses;
  for (int number = 0; Job & job : workload.jobs) {
    for (int call = 0; call < std::ssize(job.schedules); ++call) {
      if (job.schedules[call].uses_switches()) uses.push_back({job, number, call});
    }
    ++number;
  }
  GroupPlanner planner(fabric, workload);
  for (const SwitchCall& use : uses) planner.find_trees(use);
  for (const SwitchCall& use : uses) planner.fit_slices(use);
  for (const SwitchCall& use : uses) planner.add_queue_pairs(use);
}

}  // namespace weft
