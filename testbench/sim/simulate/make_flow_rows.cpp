#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "measure/ideal_time.hpp"
#include "output/json_text.hpp"
#include "simulate/make_result.hpp"

namespace weft {
namespace {

Unfinished why_unfinished(const Flow& flow, const FlowProgress& progress, const Ending& ending) {
  const bool has_waited = ending.status == Status::incomplete && !ending.stopped &&
                          !progress.has_begun && !flow.stands_alone() && !flow.relayed;
  return has_waited ? Unfinished::waits_for_another
                    : ending.why_unfinished(progress.abandoned, true);
}

/// `first` is the flow itself or, if a relay sends it on, its first piece.
Time ideal_time_of_whole(const Plan& plan, const Flow& first, Span span) {
  if (!first.relayed) return ideal_time(plan, first, span);
  Flow inward = first;
  inward.bytes = first.relayed->bytes;
  Flow onward = inward;
  onward.from = first.to;
  onward.to = first.relayed->to;
  return std::max(ideal_time(plan, inward, span),
                  ideal_time(plan, first, span) + ideal_time(plan, onward, span));
}

FlowRow flow_row(const Plan& plan, const Flow& flow, const FlowProgress& progress,
                 const Ending& ending) {
  const Topology& topology = plan.topology;
  const auto [index, to, bytes] = flow.relayed.value_or(Flow::Whole{0, flow.to, flow.bytes});
  const Time start = flow.trigger == kNoTrigger ? flow.start : progress.start;
  const Time end = progress.finished ? progress.last_arrival : ending.simulated;
  FlowRow row{.name = flow.name,
              .from = topology.device(flow.from).name,
              .to = topology.device(to).name,
              .bytes = bytes,
              .delivered_bytes = progress.delivered_bytes,
              .start = only_if(start != kNever, start),
              .ideal = ideal_time_of_whole(plan, flow, {start == kNever ? end : start, end})};
  if (progress.finished) {
    row.finish = end;
    row.goodput_gbps = gbps(static_cast<double>(bytes), end - start);
    row.slowdown = rounded(in_ns(end - start) / in_ns(row.ideal));
  } else {
    row.unfinished = why_unfinished(flow, progress, ending);
  }
  if (progress.spare) row.spare = topology.device(*progress.spare).name;
  const NicSpec& nic = plan.nic_spec_between(flow.relayed ? flow.to : flow.from, to);
  if (nic.acknowledged()) row.acknowledged.emplace(progress.acknowledged);
  if (nic.reliable()) {
    row.retransmitted = progress.resends;
    row.abandoned = progress.abandoned;
  }
  if (plan.measure) {
    row.window_goodput_gbps.emplace(
        gbps(static_cast<double>(progress.parts_in_span) / Measurements::kPartsPerByte,
             ending.measured));
  }
  return row;
}

std::vector<SlowdownRow> slowdown_by_size(const std::vector<FlowRow>& flows) {
  // An unfinished flow is slower than any other, so that no figure leaves it out.
  constexpr double kUnfinished = std::numeric_limits<double>::infinity();
  std::map<std::int64_t, std::vector<double>> classes;
  for (const FlowRow& flow : flows) {
    std::int64_t most = 1024;
    while (most < flow.bytes) most *= 4;
    classes[most].push_back(flow.slowdown.value_or(kUnfinished));
  }
  const auto figure = [](double value) { return only_if(!std::isinf(value), rounded(value)); };
  std::vector<SlowdownRow> rows;
  for (auto& [most, slowdowns] : classes) {
    std::ranges::sort(slowdowns);
    const auto percentile = [&all = slowdowns](std::size_t percent) {
      return all[divide_up<std::size_t>(all.size() * percent, 100) - 1];
    };
    rows.push_back({.up_to_bytes = most,
                    .flows = std::ssize(slowdowns),
                    .unfinished = std::ranges::count(slowdowns, kUnfinished),
                    .mean = figure(std::accumulate(slowdowns.begin(), slowdowns.end(), 0.0) /
                                   static_cast<double>(slowdowns.size())),
                    .p50 = figure(percentile(50)),
                    .p99 = figure(percentile(99)),
                    .max = figure(slowdowns.back())});
  }
  return rows;
}

}  // namespace

void add_flows(const Plan& plan, const FinishedRun& run, RunResult& result) {
  result.flows.reserve(run.snapshot.seen.flows.size());
  for (const FlowProgress& progress : run.snapshot.seen.flows) {
    result.flows.push_back(
        flow_row(plan, plan.traffic.flows[result.flows.size()], progress, run.ending));
  }
  result.slowdown_by_size = slowdown_by_size(result.flows);
}

}  // namespace weft
