#include <fmt/format.h>

#include <algorithm>

#include "traces/trace.hpp"

namespace weft {
namespace {

/// By rank: its nodes for one group's collectives, in order.
using Members = std::map<int, std::vector<int>>;

std::map<std::string, Members> members_by_group(const Trace& trace) {
  std::map<std::string, Members> groups;
  std::vector<Members*> by_number(trace.group_numbers.size());
  for (const auto& [name, number] : trace.group_numbers) by_number[number] = &groups[name];
  for (int number = 0; number < std::ssize(trace.ranks); ++number) {
    if (trace.ranks[number].collectives.empty()) continue;
    const Trace::Rank rank = trace.ranks[number].load();
    for (const int node : in_file_order(rank)) {
      const Operation& operation = rank.nodes[node].operation;
      if (operation.kind == Action::collective)
        (*by_number[rank.collectives[operation.call].group])[number].push_back(node);
    }
  }
  const auto all = span_of(0, static_cast<int>(trace.ranks.size()));
  for (auto& [name, members] : groups) {
    const auto listed = trace.groups.find(name);
    if (listed == trace.groups.end() && !name.empty()) continue;
    for (const int rank :
         listed == trace.groups.end() || listed->second.empty() ? all : listed->second)
      members[rank];
  }
  return groups;
}

void require_all(const Trace& trace, const Members& members) {
  const auto [fewest, most] = std::ranges::minmax_element(
      members, {}, [](const auto& member) { return member.second.size(); });
  const int last = members.rbegin()->first;
  if (last >= std::ssize(trace.ranks)) {
    throw InputError(
        trace.ranks[0].file,
        fmt::format("rank {} is missing: a group has it, and the trace has ranks 0 to {}", last,
                    trace.ranks.size() - 1));
  }
  if (fewest->second.size() == most->second.size()) return;
  const int node = most->second[fewest->second.size()];
  throw InputError(
      trace.ranks[most->first].where(node),
      fmt::format(
          "rank {} is missing from the collective {} of rank {}: it has {} in that group, not {}",
          fewest->first, trace.describe(most->first, node), most->first, fewest->second.size(),
          most->second.size()));
}

/// What all ranks ask of a group's collective, with the largest of their sizes. `is_uneven` is set
/// if an all-to-all has several.
Task task_of(const Trace& trace, const Members& members, std::size_t turn, bool& is_uneven) {
  const auto joining = [&](const Members::value_type& member) {
    const Trace::StoredRank& rank = trace.ranks[member.first];
    return rank.collectives[rank.nodes[member.second[turn]].operation.call];
  };
  const auto& [first_rank, first_nodes] = *members.begin();
  const Trace::Joining first = joining(*members.begin());
  Task task{first.kind};
  std::optional<int> root;
  for (const auto& member : members) {
    const Trace::Joining own = joining(member);
    const Location where = trace.ranks[member.first].where(member.second[turn]);
    const auto name = [&] { return trace.describe(member.first, member.second[turn]); };
    const bool differs = own.input_bytes != first.input_bytes;
    is_uneven |= differs && own.kind == Collective::all_to_all;
    if (own.kind != first.kind ||
        (differs && own.kind != Collective::all_to_all && !has_root(own.kind))) {
      throw InputError(
          where, fmt::format("{} is {} of {} B, and should match {} of rank {}: {} of {} B", name(),
                             name_of(own.kind), own.input_bytes,
                             trace.describe(first_rank, first_nodes[turn]), first_rank,
                             name_of(first.kind), first.input_bytes));
    }
    const bool gathers = own.kind == Collective::all_gather || own.kind == Collective::gather;
    task.bytes = std::max(task.bytes, own.input_bytes * (gathers ? std::ssize(members) : 1));
    if (task.bytes > kMaxTransferBytes)
      throw InputError(where, name() + " is larger than the limit, 1 TiB");
    if (!own.root) continue;
    if (std::exchange(root, own.root).value_or(*own.root) != own.root)
      throw InputError(where, fmt::format("the ranks of {} do not agree on its root", name()));
    if (!members.contains(*own.root))
      throw InputError(
          where, fmt::format("the root of {}, rank {}, is not in its group", name(), *own.root));
  }
  if (root) task.root = static_cast<int>(std::distance(members.begin(), members.find(*root)));
  return task;
}

}  // namespace

void join_collectives(Trace& trace, const std::string& algorithm, Section& section, Job& job) {
  int joined = 0;
  bool has_uneven = false;
  for (const auto& [name, members] : members_by_group(trace)) {
    require_all(trace, members);
    const auto group = static_cast<int>(job.groups.size());
    job.groups.push_back({{}, Trace::collective, job.hides_sends});
    for (const auto& member : members) job.groups.back().ranks.push_back(member.first);
    std::map<std::pair<Task, bool>, int> calls;
    for (std::size_t turn = 0; turn < members.begin()->second.size(); ++turn, ++joined) {
      bool is_uneven = false;
      Task task = task_of(trace, members, turn, is_uneven);
      task.bytes = job.scaled(task.bytes);
      const auto [call, is_new] = calls.emplace(std::pair(task, is_uneven), job.calls.size());
      // Where ranks relay nothing, each can send its own amount.
      if (is_new)
        job.calls.push_back(
            {group, task, is_uneven ? "direct" : where_it_can(algorithm, task.kind)});
      has_uneven |= is_uneven;
      ++job.calls[call->second].times;
      for (const auto& [rank, nodes] : members) {
        Trace::Node node = trace.ranks[rank].nodes[nodes[turn]];
        Operation& operation = node.operation;
        if (is_uneven)
          operation.bytes = job.scaled(trace.ranks[rank].collectives[operation.call].input_bytes);
        operation.call = call->second;
        node.meeting = joined;
        trace.ranks[rank].nodes.set(nodes[turn], node);
      }
    }
  }
  if (has_uneven)
    section.warn("file",
                 "has an all-to-all whose size differs by rank; each sends its own straight to the "
                 "others, in equal parts");
  if (joined > 0 &&
      std::ranges::all_of(job.groups, [](const Group& group) { return group.ranks.size() == 1; })) {
    section.warn("file",
                 "has only one rank in every collective, so they send nothing and take no time; "
                 "the files of the other ranks seem to be missing");
  }
}

}  // namespace weft
