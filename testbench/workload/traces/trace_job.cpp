// A job that replays another tool's file.

#include <fmt/ranges.h>

#include <algorithm>

#include "jobs/job_keys.hpp"
#include "topology/topology_file.hpp"
#include "traces/trace.hpp"
#include "traffic/flow_file.hpp"

namespace weft {
namespace {

const KeyTable kTraceTable{"trace", {"traffic.jobs"}};
const FileKey kTraceFile{kTraceTable, "file", kRequired,
                         "A [Chakra or GOAL trace, or a SimAI workload](traces.md)."};

/// The program of one rank of a trace. It reads each node from its page when that is needed.
class Replay final : public Program {
 public:
  Replay(std::shared_ptr<const Trace> trace, int rank)
      : trace_(std::move(trace)), rank_(trace_->ranks[rank]) {}

  void unfold(WorkGraph& graph, OperationId ended) override {
    const int needed = ended == kNoOperation ? rank_.first_needed : rank_.nodes[ended].needed;
    for (; added_ < needed; ++added_) {
      std::vector<OperationId> after;
      std::vector<OperationId> with;
      for (; next_edge_ < rank_.edges.size(); ++next_edge_) {
        const Trace::Edge edge = rank_.edges[next_edge_];
        if (edge.later != added_) break;
        (edge.needs_only_start ? with : after).push_back(edge.earlier);
      }
      graph.add(rank_.nodes[added_].operation, after, with);
    }
  }

 private:
  std::shared_ptr<const Trace> trace_;
  const Trace::StoredRank& rank_;
  int added_ = 0;
  std::size_t next_edge_ = 0;
};

void scale_and_count(Trace& trace, Job& job) {
  change_each_operation(trace, [&](int rank, Operation& operation) {
    operation.duration = job.scaled(operation.duration);
    if (operation.kind == Action::send) {
      operation.bytes = job.scaled(operation.bytes);
      job.count_sends(rank, operation.peer, operation.bytes, 1);
    }
    job.has_wildcards |= Envelope::of(rank, operation).has_wildcard();
  });
}

void read(Section& section, const Topology& topology, Job& job) {
  const auto trace = std::make_shared<Trace>(load_trace(section));
  const auto ranks = static_cast<int>(trace->ranks.size());
  if (ranks < job.ranks() && !trace->next_file.empty()) {
    const std::string what = fmt::format("has no rank {}: there is no {}", ranks, trace->next_file);
    if (section.has(keys::job::kHosts)) section.refuse(kTraceFile, what);
    section.warn(kTraceFile,
                 fmt::format("{}, so {} hosts are idle; say `hosts: {}` if that is right", what,
                             job.ranks() - ranks, ranks));
  }
  keep_hosts(section, topology, job, ranks, "the trace's ranks are");
  const std::string algorithm = section.read(keys::schedule::kAlgorithm);
  read_slicing(section, job);
  read_scale(section, job);
  job.hides_sends = section.read(keys::job::kHideable);
  job.activity_of_sends = Trace::messages;
  job.uses_library = trace->uses_library;
  job.kind = "trace";
  job.activities = {{"compute", true}, {"cpu"}, {"memory"}, {"collective"}, {"messages"}};

  join_collectives(*trace, algorithm, section, job);
  count_messages(*trace, section);
  scale_and_count(*trace, job);
  sort_nodes(*trace, dry_run(*trace, job, topology.rate_of(job.hosts.front())));
  if (job.calls.empty()) {
    for (const char* key : {"algorithm", "channels", "slice"})
      section.ignore(key, "the trace has no collective");
  }
  job.shown_ranks = span_of(0, std::min(ranks, 8));
  job.program = [trace](int rank) { return std::make_unique<Replay>(trace, rank); };
  job.has_rival_receives = [trace] { return has_rival_receives(*trace); };
  job.describe = [trace](int rank, OperationId id) {
    return trace->describe(rank, static_cast<int>(id));
  };
}

const bool kAdded = JobKinds::add("file", read);

}  // namespace

Trace load_trace(Section& section) {
  const std::filesystem::path file = section.read(kTraceFile);
  const TextFile start = glimpse(file);
  if (const auto format = format_of<TraceFormats>(start))
    return TraceFormats::get(*format).read(file, section);
  if (std::error_code ignored; !exists(file, ignored))
    section.refuse(kTraceFile, "is " + file.string() + ", and there is no such file");
  if (const auto format = format_of<TopologyFormats>(start))
    section.refuse(kTraceFile, "is " + *format + ", which belongs under topology");
  if (const auto format = format_of<FlowFormats>(start))
    section.refuse(kTraceFile, "is " + *format + ", which belongs under traffic and not in a job");
  refuse_format(file, fmt::format("{}; {}", fmt::join(FlowFormats::names(), "; "),
                                  fmt::join(TraceFormats::names(), "; ")));
}

}  // namespace weft
