#pragma once

#include "result/result.hpp"
#include "run/run.hpp"

namespace weft {

RunResult make_result(const Plan& plan, const FinishedRun& run);

/// The buffers of a deadlock's cycle, as a result names them.
std::vector<BufferRow> buffer_rows(const Topology& topology, const std::vector<BufferId>& cycle);

// Each of these adds one kind of row.
void add_flows(const Plan& plan, const FinishedRun& run, RunResult& result);
void add_jobs(const Plan& plan, const FinishedRun& run, RunResult& result);
void add_hosts(const Plan& plan, const FinishedRun& run, RunResult& result);
void add_ports(const Plan& plan, const FinishedRun& run, RunResult& result);
void add_faults(const Plan& plan, const FinishedRun& run, RunResult& result);
void add_latencies(const Measurements& seen, RunResult& result);

SearchSummary search_summary(const SearchRecord& record);
LatencyStatistics statistics_of(const Histogram& histogram);

/// The value if it applies, and otherwise nothing.
template <class Value>
std::optional<Value> only_if(bool applies, Value value) {
  return applies ? std::optional<Value>(std::move(value)) : std::nullopt;
}

}  // namespace weft
