#include "jobs/scaling.hpp"

#include <algorithm>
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

}  // namespace

double scaling_excess_ns(const FabricSketch& fabric, const Job& job) {
  double collectives = 0;
  for (auto schedule = job.schedules.begin(); const Call& call : job.calls) {
    const Group& group = job.groups[call.group];
    if (std::ranges::count(group.ranks, 0) != 0)
      collectives += 1e9 * latency_of(fabric, *schedule, job.hosts_of(group)) *
                     static_cast<double>(call.times);
    ++schedule;
  }
  const Chain chain = longest_chain(fabric, job);
  if (chain.links == 0) return collectives * (job.scale - 1);
  const double laps = std::max(job.laps, 1);
  const double turns = static_cast<double>(job.streams.begin()->second.messages) / laps;
  const double round_trips = laps * pipeline_round_trips(turns, chain.links + 1);
  return (collectives * (1 + chain.links / turns) + 2 * chain.ns * round_trips) * (job.scale - 1);
}

}  // namespace weft
