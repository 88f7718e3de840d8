#include "measure/merge.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Each figure of a flow comes from one of its ends.
void merge_flow(FlowProgress& flow, const FlowProgress& theirs) {
  flow.start = std::min(flow.start, theirs.start);
  flow.has_begun |= theirs.has_begun;
  flow.delivered_bytes += theirs.delivered_bytes;
  flow.parts_in_span += theirs.parts_in_span;
  flow.last_arrival = std::max(flow.last_arrival, theirs.last_arrival);
  flow.finished |= theirs.finished;
  flow.abandoned |= theirs.abandoned;
  flow.acknowledged = std::max(flow.acknowledged, theirs.acknowledged);
  flow.resends += theirs.resends;
}

}  // namespace

void merge_into(Measurements& own, const Measurements& other) {
  for (const auto total : {&Measurements::injected, &Measurements::delivered, &Measurements::marked,
                           &Measurements::offered_bytes, &Measurements::accepted_parts})
    own.*total += other.*total;
  own.latency.merge(other.latency);
  own.total_latency.merge(other.total_latency);
  own.split.merge(other.split);
  own.hosts.merge(other.hosts);
  for (const auto& [fault, at] : other.last_resends)
    own.last_resends[fault] = std::max(own.last_resends[fault], at);
  for (auto theirs = other.jobs.begin(); JobProgress & job : own.jobs) job.merge(*theirs++);
  for (auto theirs = other.flows.begin(); FlowProgress & flow : own.flows)
    merge_flow(flow, *theirs++);
}

}  // namespace weft
