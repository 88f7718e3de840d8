#include "jobs/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "collective/tuner.hpp"

namespace weft {
namespace {

/// The longest of the shortest ways from rank 0, by sends: a pipeline, even in a trace, which
/// does not say that it has one.
struct Chain {
  int links = 0;
  double ns = 0;
};

Chain longest_chain(const FabricSketch& fabric, const Job& job) {
  std::map<int, Chain> chains{{0, {}}};
  std::vector<int> reached{0};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const int from = reached[at];
    for (auto stream = job.streams.lower_bound({from, 0});
         stream != job.streams.end() && stream->first.first == from; ++stream) {
      const int to = stream->first.second;
      if (chains.contains(to)) continue;
      chains[to] = {chains[from].links + 1,
                    chains[from].ns + in_ns(fabric.latency(job.hosts[from], job.hosts[to]))};
      reached.push_back(to);
    }
  }
  return chains[reached.back()];
}

/// The first member's ports towards the second.
const std::vector<int>& ports_of(const FabricSketch& fabric, const Hosts& hosts) {
  return fabric.routes[hosts[0]].to(fabric.topology.address(hosts[1])).ports;
}

/// In seconds, for a slice's packet on one link.
double packet_time(const FabricSketch& fabric, const Schedule& schedule, const Hosts& hosts) {
  const DeviceSketch& way = fabric.between(hosts[0], hosts[1]);
  const auto slice = static_cast<double>(schedule.block_bytes()) / schedule.channels();
  const double bytes = std::min<double>(slice / schedule.slices(), way.payload) + way.overhead;
  const Rate rate = fabric.topology.link_at(hosts[0], ports_of(fabric, hosts).front()).rate;
  return 8 * bytes / static_cast<double>(rate.bits_per_second());
}

/// In seconds, on the fabric alone.
double time_of(const FabricSketch& fabric, const Schedule& schedule,
               const std::optional<KernelPlan>& kernel, const Hosts& hosts) {
  const double packet = packet_time(fabric, schedule, hosts);
  // A message's last packet has only one of the links, and may wait as long behind another.
  const double idle_share = 1 - 1 / static_cast<double>(ports_of(fabric, hosts).size());
  const double last_packets = hops_of(schedule) * 2 * packet * idle_share;
  // Sums go up to the switches while multicasts come down, for all but one slice.
  const double overlap = schedule.uses_switches() ? 0.5 + 0.5 / schedule.slices() : 1;
  const double on_links = overlap * estimate(fabric, schedule, {&hosts, 1}) + last_packets;
  // Under Simple, a fence lets a channel's slices go one at a time.
  const bool has_fences = kernel && kernel->protocol == Protocol::simple && schedule.depth() > 0;
  return std::max(on_links, has_fences ? schedule.slices() * packet : 0);
}

/// In seconds, scaled back.
double excess_of(const FabricSketch& fabric, const Job& job, int index) {
  const Call& call = job.calls[index];
  const Hosts hosts = job.hosts_of(job.groups[call.group]);
  if (hosts.size() < 2 || ports_of(fabric, hosts).empty()) return 0;
  const Schedule& scaled = job.schedules[index];
  const std::optional<KernelPlan>& kernel = job.kernels[index];
  Task task = call.task;
  task.bytes = std::llround(static_cast<double>(task.bytes) * job.scale);
  const Slicing slicing = slicing_for(fabric, hosts, job.slicing);
  const Schedule whole =
      kernel ? plan_collective(*job.software, fabric, hosts, task, call.algorithm, slicing, 1).first
             : Schedule(task, scaled.algorithm(), shape_of(fabric.topology, hosts), slicing);
  return std::max(
      job.scale * time_of(fabric, scaled, kernel, hosts) - time_of(fabric, whole, kernel, hosts),
      0.0);
}

}  // namespace

double scaling_excess_ns(const FabricSketch& fabric, const Job& job) {
  double collectives = 0;
  for (int index = 0; const Call& call : job.calls) {
    if (std::ranges::count(job.groups[call.group].ranks, 0) != 0)
      collectives += 1e9 * excess_of(fabric, job, index) * static_cast<double>(call.times);
    ++index;
  }
  const Chain chain = longest_chain(fabric, job);
  if (chain.links == 0) return collectives;
  const double laps = std::max(job.laps, 1);
  const double turns = static_cast<double>(job.streams.begin()->second.messages) / laps;
  const double round_trips = laps * pipeline_round_trips(turns, chain.links + 1);
  return collectives * (1 + chain.links / turns) + 2 * chain.ns * round_trips * (job.scale - 1);
}

}  // namespace weft
