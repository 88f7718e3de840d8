#include "run/run.hpp"

#include <algorithm>
#include <set>

#include "processes/messages.hpp"
#include "run/audit.hpp"

namespace weft {
namespace {

/// The time of the last thing that a packet or a real host did.
Time last_event(const Topology& topology, const Snapshot& snapshot) {
  Time last = snapshot.seen.skipped.last_event;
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

bool has_work_left(const Plan& plan, const Measurements& seen) {
  if (plan.traffic.open_loop) return seen.stop < seen.window.to;
  return !std::ranges::all_of(seen.flows, &FlowProgress::finished) ||
         !std::ranges::all_of(seen.jobs, &JobProgress::finished) ||
         !seen.hosts.finished(plan.traffic.memory);
}

Load load_of(const Plan& plan, const Measurements& seen, Time measured) {
  std::set<int> senders;
  for (const Flow& flow : plan.traffic.flows) {
    if (!flow.restarts) senders.insert(flow.from);
  }
  for (const QueuePair& pair : plan.traffic.workload.queue_pairs) senders.insert(pair.from);
  plan.traffic.memory.for_each_way([&](int from, auto&&... /*rest*/) { senders.insert(from); });
  if (const auto& loop = plan.traffic.open_loop)
    senders = {loop->senders.begin(), loop->senders.end()};
  double capacity = 0;
  for (const int host : senders) {
    capacity +=
        static_cast<double>(plan.host_rate(host).bits_per_second()) / 8 * in_seconds(measured);
  }
  if (capacity == 0) return {};
  return {static_cast<double>(seen.offered_bytes) / capacity,
          static_cast<double>(seen.accepted_parts) / Measurements::kPartsPerByte / capacity};
}

/// Given its failure and its deadlock.
void judge(const Plan& plan, const Snapshot& snapshot, bool at_rest, Ending& ending) {
  const Time stop = snapshot.seen.stop;
  ending.interrupted = snapshot.seen.is_interrupted && !at_rest && stop != plan.stop;
  const bool cut_short = ending.failure.empty() && ending.deadlock.empty() &&
                         (ending.interrupted || has_work_left(plan, snapshot.seen));
  ending.stopped = cut_short && (!at_rest || plan.traffic.open_loop);
  ending.simulated = ending.stopped ? stop : std::min(last_event(plan.topology, snapshot), stop);
  ending.began = std::min(plan.traffic.first_start(), ending.simulated);
  const Span span = snapshot.seen.span;
  ending.measured = plan.measure ? span.to - span.from : ending.lasted();
  ending.load = load_of(plan, snapshot.seen, ending.measured);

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
  const Plan& plan = fabric.plan();
  const bool leads = fabric.processes().leads();
  const Halt halt = advance(fabric, hooks);
  FinishedRun outcome{
      take_snapshot(fabric),
      {.backlog = halt.backlog, .failure = halt.failure, .failed_at = halt.failed_at}};
  auto& [snapshot, ending] = outcome;
  if (ending.failure.empty()) {
    if (leads) ending.deadlock = find_deadlock(plan, snapshot, halt.at_rest);
    ending.failure = audit(fabric, snapshot, halt.at_rest && ending.deadlock.empty());
  }
  if (leads) judge(plan, snapshot, halt.at_rest, ending);
  broadcast(fabric.processes(), ending.simulated);
  return outcome;
}

}  // namespace weft
