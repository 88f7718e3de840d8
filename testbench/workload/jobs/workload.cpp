#include "jobs/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "collective/relays.hpp"
#include "collective/tuner.hpp"
#include "jobs/group_addresses.hpp"

namespace weft {
namespace {

/// Of one rank, in all of a job's different collectives: the run itself takes far longer.
constexpr double kMostRounds = 1e10;
constexpr double kSlotsOfSlices = 8;
/// The default of perftest.
constexpr int kSendQueueDepth = 128;
/// For its sends to all other ranks, which must leave a NIC connections for the rest.
constexpr int kSlotsOfARank = 16384;

/// NCCL finds each server's ranks, whatever their numbers, and keeps them together in its rings.
void order_by_server(const Topology& topology, Job& job) {
  if (topology.server_size == 0) return;
  const std::vector<Group> given = job.groups;
  for (Group& group : job.groups) {
    std::ranges::stable_sort(group.ranks, {},
                             [&](int rank) { return job.hosts[rank] / topology.server_size; });
  }
  for (Call& call : job.calls) {
    const Group& group = job.groups[call.group];
    const std::vector<int>& before = given[call.group].ranks;
    if (has_root(call.task.kind)) call.task.root = group.member_of(before[call.task.root]);
    const std::vector<double> loads = call.loads;
    for (std::size_t member = 0; member < loads.size(); ++member)
      call.loads[group.member_of(before[member])] = loads[member];
  }
}

void make_schedules(const FabricSketch& fabric, Job& job) {
  // Groups that look alike, and sizes within a factor of two, share a choice.
  std::map<std::tuple<int, Shape, int, Collective, int>, std::string> choices;
  for (const Call& call : job.calls) {
    const Group& group = job.groups[call.group];
    const Hosts hosts = job.hosts_of(group);
    const Slicing slicing = slicing_for(fabric, hosts, job.slicing);
    if (job.software && call.uses_library) {
      auto [schedule, kernel] = plan_collective(*job.software, fabric, hosts, call.task,
                                                call.algorithm, slicing, job.scale);
      job.schedules.push_back(std::move(schedule));
      job.kernels.emplace_back(kernel);
      continue;
    }
    const Shape shape = shape_of(fabric.topology, hosts);
    std::string& chosen =
        choices[{group.activity, shape, hosts.back() - hosts.front(), call.task.kind,
                 std::bit_width(static_cast<std::uint64_t>(call.task.bytes))}];
    if (call.algorithm == "auto" && chosen.empty())
      chosen = choose_algorithm(fabric, call.task, slicing, {&hosts, 1});
    job.schedules.emplace_back(call.task, call.algorithm == "auto" ? chosen : call.algorithm, shape,
                               slicing);
    job.kernels.emplace_back();
  }
}

void find_links_of_streams(const FabricSketch& fabric, const Software& software, Job& job) {
  for (const auto& [ends, stream] : job.streams) {
    if (ends.first != ends.second)
      job.links_of_streams[ends] =
          links_of(software, fabric, {job.hosts[ends.first], job.hosts[ends.second]});
  }
}

void refuse_endless(const Job& job) {
  double rounds = 0;
  for (const Schedule& schedule : job.schedules) {
    for (const Schedule::Stage& stage : schedule.stages(0))
      rounds += 1.0 * stage.rounds * schedule.channels() * schedule.members();
  }
  if (rounds > kMostRounds) {
    throw InputError(job.where,
                     fmt::format("the collectives of job {} have over {:.0e} rounds, the limit",
                                 job.name, kMostRounds));
  }
}

struct Use {
  double bytes = 0;
  double messages = 0;
};
/// By channel, peer and rail.
using Uses = std::map<std::array<int, 3>, Use>;

void add_uses(const Schedule& schedule, int member, double times, Uses& uses) {
  for (int channel = 0; channel < schedule.channels(); ++channel) {
    for (const Schedule::Stage& stage : schedule.stages(channel)) {
      schedule.for_each_send(member, channel, stage, [&](const Schedule::Transfer& send) {
        if (send.via != Via::unicast) return;
        Use& use = uses[{channel, send.peer, send.rail}];
        use.bytes += static_cast<double>(send.bytes) * times;
        use.messages += schedule.slices() * times;
      });
    }
  }
}

/// A collective's slices are large enough for its slots to fill a path. Sends can be far smaller,
/// and then get as many slots as carry the same bytes.
int slots_for_sends(const FabricSketch& fabric, const Job& job, const Hosts& ends, const Use& use) {
  if (use.messages <= job.slots) return job.slots;
  const auto slice = static_cast<double>(slicing_for(fabric, ends, {}).in_flight);
  const double enough = std::ceil(kSlotsOfSlices * slice / std::max(use.bytes / use.messages, 1.0));
  const double most = std::min(kSendQueueDepth, kSlotsOfARank / job.ranks());
  return std::max(job.slots, static_cast<int>(std::min(enough, most)));
}

void add_queue_pairs(const FabricSketch& fabric, const Job& job, int number,
                     std::vector<QueuePair>& all) {
  const auto add = [&](QueuePair::Key key, const Way& way, Use use, int slots, bool hideable) {
    if (way.size() > 2) use.messages += std::ceil(2 * use.bytes / kRelayedBytes);
    for (; key.leg + 1 < std::ssize(way); ++key.leg) {
      if (all.size() == kMaxFlows) {
        throw InputError(job.where, fmt::format("job {} needs more than {} queue pairs, the limit",
                                                job.name, kMaxFlows));
      }
      all.push_back({key, way[key.leg], way[key.leg + 1], use.bytes,
                     static_cast<std::uint16_t>(std::min<double>(use.messages, slots)),
                     use.messages > slots, hideable, key.leg + 2 < std::ssize(way)});
    }
  };
  for (const auto& [ends, stream] : job.streams) {
    if (ends.first == ends.second) continue;
    const Use use{static_cast<double>(stream.bytes), static_cast<double>(stream.messages)};
    add({number, QueuePair::kSends, 0, ends.first, ends.second},
        way_between(fabric, job.hosts[ends.first], job.hosts[ends.second]), use,
        slots_for_sends(fabric, job, {job.hosts[ends.first], job.hosts[ends.second]}, use),
        job.hides_sends);
  }
  std::vector<std::vector<int>> calls(job.groups.size());
  for (int call = 0; call < std::ssize(job.calls); ++call)
    calls[job.calls[call].group].push_back(call);
  for (int index = 0; const Group& group : job.groups) {
    const Hosts hosts = job.hosts_of(group);
    for (int member = 0; member < std::ssize(group.ranks); ++member) {
      Uses uses;
      for (const int call : calls[index])
        add_uses(job.schedules[call], member, static_cast<double>(job.calls[call].times), uses);
      for (const auto& [to, use] : uses) {
        const auto [channel, peer, rail] = to;
        add({number, index, channel, group.ranks[member], group.ranks[peer], rail},
            way_of(fabric, hosts, job.schedules[calls[index].front()], member, peer, rail), use,
            job.slots, group.hideable);
      }
    }
    ++index;
  }
}

}  // namespace

bool Workload::has_hideable() const {
  return std::ranges::any_of(jobs, [](const Job& job) {
    return (job.hides_sends && !job.streams.empty()) ||
           std::ranges::any_of(job.groups, &Group::hideable);
  });
}

void Workload::schedule(const FabricSketch& fabric) {
  for (Job& job : jobs) {
    if (job.software) {
      order_by_server(fabric.topology, job);
      find_links_of_streams(fabric, *job.software, job);
    }
    make_schedules(fabric, job);
    refuse_endless(job);
  }
  add_group_addresses(fabric, *this);
  for (int number = 0; const Job& job : jobs) add_queue_pairs(fabric, job, number++, queue_pairs);
  std::ranges::sort(queue_pairs, {}, &QueuePair::key);
}

}  // namespace weft
