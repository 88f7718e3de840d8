#include "topoopt/cost.hpp"

#include <algorithm>
#include <numeric>

#include "collective/tuner.hpp"
#include "jobs/job_reader.hpp"
#include "jobs/scaling.hpp"

namespace weft {
namespace {

double wire_bytes(const FabricSketch& fabric, std::int64_t bytes) {
  const DeviceSketch& devices = fabric.networks[kMainNetwork];
  return static_cast<double>(bytes) * (1 + 1.0 * devices.overhead / devices.payload);
}

std::string algorithm_for(const Call& call) {
  if (call.algorithm != "auto") return call.algorithm;
  for (const char* name : {"multi-ring", "direct"}) {
    if (where_it_can(name, call.task.kind) == name) return name;
  }
  return call.algorithm;
}

/// The most of any rank, by activity. `seconds_of` takes a call.
Communication of_busiest_rank(const Job& job, double sends, auto seconds_of) {
  std::vector<Communication> by_rank(job.ranks(), Communication(job.activities.size()));
  for (const Call& call : job.calls) {
    const Group& group = job.groups[call.group];
    const double seconds = seconds_of(call) * static_cast<double>(call.times);
    for (const int rank : group.ranks) by_rank[rank][group.activity] += seconds;
  }
  Communication most(job.activities.size());
  for (const Communication& rank : by_rank)
    std::ranges::transform(most, rank, most.begin(), std::ranges::max);
  most[job.activity_of_sends] += sends;
  return most;
}

}  // namespace

Communication communication_on(const FabricSketch& fabric, const Job& job) {
  using Alike = std::tuple<int, Task, Shape>;
  const auto kind_of = [&](const Call& call) {
    const Group& group = job.groups[call.group];
    return Alike{group.activity, call.task, shape_of(fabric.topology, job.hosts_of(group))};
  };
  std::map<Alike, std::vector<Hosts>> groups;
  for (const Call& call : job.calls)
    groups[kind_of(call)].push_back(job.hosts_of(job.groups[call.group]));

  LinkLoads sends(fabric);
  for (const auto& [ranks, stream] : job.streams) {
    if (ranks.first != ranks.second)
      sends.add(job.hosts[ranks.first], job.hosts[ranks.second], wire_bytes(fabric, stream.bytes));
  }
  std::map<Alike, double> known;
  return of_busiest_rank(job, sends.seconds(), [&](const Call& call) {
    const auto [found, is_new] = known.try_emplace(kind_of(call));
    if (!is_new) return found->second;
    const std::vector<Hosts>& alike = groups.at(found->first);
    const Schedule schedule(call.task, algorithm_for(call), std::get<Shape>(found->first),
                            slicing_for(fabric, alike.front(), job.slicing));
    return found->second = estimate(fabric, schedule, alike);
  });
}

Communication ideal_communication(double bytes_per_second, const Job& job) {
  std::int64_t most = 0;
  for (const auto& [ranks, stream] : job.streams) most = std::max(most, stream.bytes);
  return of_busiest_rank(job, static_cast<double>(most) / bytes_per_second, [&](const Call& call) {
    const auto members = static_cast<int>(job.groups[call.group].ranks.size());
    return static_cast<double>(call.task.bytes) * bus_factor(call.task.kind, members) /
           bytes_per_second;
  });
}

double training_seconds(const Training& training, const Communication& communication) {
  const auto of = [&](Work work) { return communication[static_cast<int>(work)] / training.steps; };
  const Passes passes(training, std::ranges::max(training.expert_loads()));
  const double layers = training.fused_layers_of(0);
  const double micro_batches = training.micro_batches();
  const int stages = training.plan.pp;
  double computing = 0;
  for (const std::vector<Block>* pass : {&passes.forward, &passes.backward}) {
    for (const Block& block : *pass) {
      for (const Piece& piece : block) computing += layers * piece.seconds;
    }
  }
  double beside = 0;  // these are for one micro-batch
  double between = 0;
  for (const Work work : {Work::tp, Work::sp, Work::ep})
    (training.overlaps(work) ? beside : between) += of(work) / micro_batches;
  const double stage = std::max(computing, beside) + between;
  const double crossing = of(Work::pp) / micro_batches;

  // The last stage, with the output layer, sets the pace; the others fill the pipeline and drain
  // it.
  const double round_trips = pipeline_round_trips(micro_batches, stages);
  const double pipeline =
      std::max(micro_batches * (stage + 3 * passes.output_seconds), of(Work::pp)) +
      (stages - 1) * (stage / training.plan.interleave + 2 * crossing * round_trips);
  // Gradients can start once the last backward pass has done a layer, and the last layer's cannot
  // hide.
  const double hidden = training.overlaps(Work::dp)
                            ? std::min(of(Work::dp), 2 * stage / 3) * (layers - 1) / layers
                            : 0;
  return training.steps * (pipeline + of(Work::dp) - hidden);
}

double traffic_seconds(const FabricSketch& fabric, const Traffic& traffic) {
  LinkLoads flows(fabric);
  for (const Flow& flow : traffic.flows)
    flows.add(flow.from, flow.to, wire_bytes(fabric, flow.bytes));
  double seconds = flows.seconds();
  for (const Job& job : traffic.workload.jobs) {
    const Communication communication = communication_on(fabric, job);
    seconds += job.scale * std::reduce(communication.begin(), communication.end());
  }
  return seconds;
}

}  // namespace weft
