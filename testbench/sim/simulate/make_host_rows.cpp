#include <fmt/format.h>

#include "output/json_text.hpp"
#include "simulate/make_result.hpp"

namespace weft {
namespace {

std::string names_of_hosts(const Topology& topology, const auto& ends) {
  const std::string& first = topology.device(ends.front().host).name;
  return ends.size() == 1 ? first : fmt::format("{} and {} more", first, ends.size() - 1);
}

WorkTimes times_of(const FinishedRun& run, Time start, double bytes,
                   const HostProgress::Work& work) {
  if (work.has_finished)
    return {start, work.finish, work.finish - start, gbps(bytes, work.finish - start)};
  return {.start = start,
          .unfinished = run.ending.why_unfinished(run.snapshot.seen.hosts.has_given_up(), true)};
}

OperationRow operation_row(const Plan& plan, const FinishedRun& run, const OperationStream& stream,
                           const HostProgress::Operations& progress) {
  OperationRow row{.name = stream.name,
                   .kind = verb_names()[static_cast<int>(stream.verb)],
                   .from = plan.topology.device(stream.from.host).name,
                   .to = names_of_hosts(plan.topology, stream.to),
                   .bytes = stream.bytes,
                   .count = stream.count,
                   .completed = progress.done,
                   .failed = progress.failed,
                   .times = times_of(run, stream.start,
                                     static_cast<double>(stream.count) * stream.bytes, progress),
                   .latency = statistics_of(progress.latency)};
  if (plan.measure)
    row.window_goodput_gbps.emplace(
        gbps(static_cast<double>(progress.bytes_in_span), run.ending.measured));
  return row;
}

PagingRow paging_row(const Topology& topology, const FinishedRun& run, const UnifiedRun& work,
                     const HostProgress::Paging& progress) {
  return {.name = work.name,
          .policy = work.policy,
          .host = topology.device(work.host).name,
          .home = names_of_hosts(topology, work.homes),
          .pages = work.pages,
          .accesses = work.accesses,
          .completed = progress.done,
          .faults = progress.faults,
          .fault_batches = progress.fault_batches,
          .pages_in = progress.pages_in,
          .evictions = progress.evictions,
          .pages_out = progress.pages_out,
          .times = times_of(run, work.start, static_cast<double>(work.accesses) * work.access,
                            progress)};
}

HostRow host_row(const std::string& name, const Ending& ending, const HostProgress::Usage& usage) {
  const auto share = [&](Time busy) {
    return significant(in_ns(busy) / in_ns(std::max({ending.lasted(), busy, Time{1}})));
  };
  return {name,
          share(usage.to_host),
          share(usage.to_device),
          share(usage.memory),
          usage.most_to_send,
          usage.most_received};
}

}  // namespace

void add_hosts(const Plan& plan, const FinishedRun& run, RunResult& result) {
  const HostProgress& seen = run.snapshot.seen.hosts;
  const MemoryWork& work = plan.traffic.memory;
  for (const auto& [number, progress] : seen.operations)
    result.operations.push_back(operation_row(plan, run, work.operations[number], progress));
  for (const auto& [number, progress] : seen.paging)
    result.unified_memory.push_back(paging_row(plan.topology, run, work.unified[number], progress));
  for (const auto& [host, usage] : seen.usage) {
    if (usage.to_host + usage.to_device > Time{})
      result.hosts.push_back(host_row(plan.topology.device(host).name, run.ending, usage));
  }
}

}  // namespace weft
