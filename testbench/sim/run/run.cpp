#include "run/run.hpp"

#include <algorithm>
#include <set>

#include "processes/messages.hpp"
#include "run/audit.hpp"

namespace weft {
namespace {

/// Of a packet, or of a real host.
Time last_event(const Topology& topology, const Snapshot& snapshot) {
  Time last{};
  for (int device = 0; device < std::ssize(snapshot.devices); ++device) {
    for (int index = 0; const Snapshot::PortEntry& port : snapshot.devices[device].ports) {
      const Time delay = topology.link_at(device, index++).delay;
      if (port.free_at > Time{}) last = std::max(last, port.free_at + delay);
    }
  }
  for (const auto& [host, usage] : snapshot.seen.hosts.usage)
    last = std::max(last, usage.last_event);
  return last;
}

bool has_work_left(const Scenario& scenario, const Measurements& seen) {
  if (scenario.traffic.open_loop) return seen.stop < seen.window.to;
  return !std::ranges::all_of(seen.flows, &Measurements::FlowProgress::finished) ||
         !std::ranges::all_of(seen.jobs, &JobProgress::finished) ||
         !seen.hosts.finished(scenario.traffic.memory);
}

Load load_of(const Scenario& scenario, const Measurements& seen, Time measured) {
  std::set<int> senders;
  for (const Flow& flow : scenario.traffic.flows) {
    if (!flow.restarts) senders.insert(flow.from);
  }
  for (const QueuePair& pair : scenario.traffic.workload.queue_pairs) senders.insert(pair.from);
  scenario.traffic.memory.for_each_way([&](int from, auto&&... /*rest*/) { senders.insert(from); });
  if (const auto& loop = scenario.traffic.open_loop)
    senders = {loop->senders.begin(), loop->senders.end()};
  double capacity = 0;
  for (const int host : senders) {
    capacity +=
        static_cast<double>(scenario.host_rate(host).bits_per_second()) / 8 * in_seconds(measured);
  }
  if (capacity == 0) return {};
  return {static_cast<double>(seen.offered_bytes) / capacity,
          static_cast<double>(seen.accepted_parts) / Measurements::kPartsPerByte / capacity};
}

/// Given its failure and its deadlock.
void judge(const Scenario& scenario, const Snapshot& snapshot, bool at_rest, Ending& ending) {
  const Time stop = snapshot.seen.stop;
  ending.interrupted = snapshot.seen.is_interrupted && !at_rest && stop != scenario.stop;
  const bool cut_short = ending.failure.empty() && ending.deadlock.empty() &&
                         (ending.interrupted || has_work_left(scenario, snapshot.seen));
  ending.stopped = cut_short && (!at_rest || scenario.traffic.open_loop);
  ending.simulated =
      ending.stopped ? stop : std::min(last_event(scenario.topology, snapshot), stop);
  ending.began = std::min(scenario.traffic.first_start(), ending.simulated);
  const Span span = snapshot.seen.span;
  ending.measured = scenario.measure ? span.to - span.from : ending.lasted();
  ending.load = load_of(scenario, snapshot.seen, ending.measured);

  if (ending.backlog && ending.backlog->trend == Trend::growing) ending.status = Status::saturated;
  if (cut_short) ending.status = Status::incomplete;
  if (!ending.deadlock.empty()) ending.status = Status::deadlocked;
  if (!ending.failure.empty()) ending.status = Status::failed;
}

}  // namespace

Unfinished Ending::why_unfinished(bool was_abandoned, bool may_be_lost) const {
  if (was_abandoned) return Unfinished::retries_ran_out;
  if (status == Status::failed) return Unfinished::run_failed;
  if (status == Status::deadlocked) return Unfinished::deadlock;
  if (stopped) return interrupted ? Unfinished::interrupted : Unfinished::stopped;
  return may_be_lost ? Unfinished::packets_lost : Unfinished::message_taken;
}

FinishedRun run(Fabric& fabric, const RunHooks& hooks) {
  const Scenario& scenario = fabric.scenario();
  const bool leads = fabric.processes().leads();
  const Halt halt = advance(fabric, hooks);
  FinishedRun outcome{
      take_snapshot(fabric),
      {.backlog = halt.backlog, .failure = halt.failure, .failed_at = halt.failed_at}};
  auto& [snapshot, ending] = outcome;
  if (ending.failure.empty()) {
    if (leads) ending.deadlock = find_deadlock(scenario, snapshot, halt.at_rest);
    ending.failure = audit(fabric, snapshot, halt.at_rest && ending.deadlock.empty());
  }
  if (leads) judge(scenario, snapshot, halt.at_rest, ending);
  broadcast(fabric.processes(), ending.simulated);
  return outcome;
}

}  // namespace weft
