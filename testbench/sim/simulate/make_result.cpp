#include "simulate/make_result.hpp"

#include "output/json_text.hpp"
#include "run/backlog_meter.hpp"

namespace weft {
namespace {

BacklogRow backlog_row(const Plan& plan, const BacklogVerdict& verdict) {
  if (verdict.rise == 0) return {verdict.trend, verdict.is_filling};
  return {verdict.trend, verdict.is_filling,
          std::array{"destination", "output", "source"}[verdict.kind], place_of(plan, verdict),
          verdict.rise};
}

void add_counts(const Plan& plan, const Snapshot& snapshot, RunResult& result) {
  using enum Incident::Kind;
  const Measurements& seen = snapshot.seen;
  result.packets = {.injected = seen.injected,
                    .delivered = seen.delivered,
                    .dropped = snapshot.count(drop),
                    .in_flight = snapshot.in_flight,
                    .trimmed = snapshot.count(trim),
                    .retransmitted = snapshot.count(resend),
                    .marked = seen.marked,
                    .copied = only_if(!plan.groups.empty(), snapshot.copied),
                    .reduced = only_if(!plan.groups.empty(), snapshot.reduced)};
  result.control = {.dropped = snapshot.count(drop, false), .pauses = snapshot.count(pause)};
  const auto of_any_packet = [&](Incident::Kind kind) {
    return snapshot.count(kind) + snapshot.count(kind, false);
  };
  if (plan.has_link_retry())
    result.link_retry = {of_any_packet(damage), of_any_packet(replay), of_any_packet(discard)};
  result.lockstep = {snapshot.lockstep.cycles, snapshot.busy_lockstep_cycles,
                     snapshot.lockstep.mismatches};
  result.work = {snapshot.packet_hops, snapshot.flit_hops};
  if (!plan.fast_forward) return;
  const auto all = static_cast<double>(std::max<std::uint64_t>(seen.kept_bytes, 1));
  result.fast_forward = {seen.skipped.bytes,
                         rounded(static_cast<double>(seen.skipped.bytes) / all)};
}

/// An open loop's `measure` is the window that it came to use.
boost::json::object settings_of(const Plan& plan, const Span& window) {
  boost::json::object settings = std::move(to_json(plan.settings).as_object());
  if (plan.traffic.open_loop) {
    settings["measure"] = {{"from", kPicoseconds.format(window.from.count())},
                           {"to", kPicoseconds.format(window.to.count())}};
  }
  return settings;
}

}  // namespace

SearchSummary search_summary(const SearchRecord& record) {
  SearchSummary summary{significant(record.seconds * 1e9)};
  for (const auto& [start, changes_plan, degrees, seconds] : record.turns) {
    summary.steps.push_back({start, changes_plan ? "plan" : "fabric", degrees.tp, degrees.sp,
                             degrees.ep, degrees.pp, degrees.dp, significant(seconds * 1e9)});
  }
  return summary;
}

RunResult make_result(const Plan& plan, const FinishedRun& run) {
  const auto& [snapshot, ending] = run;
  RunResult result{.status = ending.status,
                   .interrupted = only_if(ending.interrupted, true),
                   .deadlock = buffer_rows(plan.topology, ending.deadlock),
                   .began = ending.began,
                   .simulated = ending.simulated,
                   .load = {rounded(ending.load.offered), rounded(ending.load.accepted)},
                   .scenario = settings_of(plan, snapshot.seen.window)};
  if (!ending.failure.empty()) result.failure = FailureReport::of(ending.failure, ending.failed_at);
  if (ending.backlog) result.backlog = backlog_row(plan, *ending.backlog);
  if (plan.topoopt) result.topoopt = search_summary(*plan.topoopt);
  add_counts(plan, snapshot, result);
  add_flows(plan, run, result);
  add_jobs(plan, run, result);
  add_hosts(plan, run, result);
  add_ports(plan, run, result);
  add_faults(plan, run, result);
  add_latencies(snapshot.seen, result);
  return result;
}

}  // namespace weft
