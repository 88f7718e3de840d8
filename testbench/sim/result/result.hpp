#pragma once

#include "measure/backlog_trend.hpp"
#include "result/flow_rows.hpp"
#include "result/host_rows.hpp"
#include "result/job_rows.hpp"
#include "result/latency_rows.hpp"
#include "result/port_rows.hpp"
#include "result/status.hpp"

namespace weft {

/// The data packets of a run.
struct PacketCounts {
  std::uint64_t injected = 0;
  std::uint64_t delivered = 0;
  std::uint64_t dropped = 0;
  std::uint64_t in_flight = 0;
  std::uint64_t trimmed = 0;
  std::uint64_t retransmitted = 0;
  std::uint64_t marked = 0;
  std::optional<std::uint64_t> copied;  ///< these two where switches multicast or reduce
  std::optional<std::uint64_t> reduced;

  void fields(auto& field) {
    field("injected", injected);
    field("delivered", delivered);
    field("dropped", dropped);
    field("in_flight", in_flight);
    field("trimmed", trimmed);
    field("retransmitted", retransmitted);
    field("marked", marked);
    field.if_any("copied", copied);
    field.if_any("reduced", reduced);
  }
};

/// Control packets that were dropped, and pauses.
struct ControlCounts {
  std::uint64_t dropped = 0;
  std::uint64_t pauses = 0;

  void fields(auto& field) {
    field("dropped", dropped);
    field("pauses", pauses);
  }
};

/// The work of link retry.
struct RetryCounts {
  std::uint64_t damaged = 0;
  std::uint64_t replayed = 0;
  std::uint64_t bad_copies = 0;

  void fields(auto& field) {
    field("damaged", damaged);
    field("replayed", replayed);
    field("bad_copies", bad_copies);
  }
};

/// Wire bytes, as shares of what the senders' links carry.
struct Load {
  double offered = 0;
  double accepted = 0;

  void fields(auto& field) {
    field("offered", offered);
    field("accepted", accepted);
  }
};

/// Whether an open loop's queues have settled, and which grew most.
struct BacklogRow {
  Trend trend{};
  bool filling = false;
  std::optional<std::string> kind;
  std::optional<std::string> place;
  std::optional<std::int64_t> rise_packets;

  void fields(auto& field) {
    field("trend", trend);
    field("filling", filling);
    field.if_any("kind", kind);
    field.if_any("place", place);
    field.if_any("rise_packets", rise_packets);
  }
};

/// The device-cycles in which the RTL and the model were compared.
struct LockstepCounts {
  std::uint64_t cycles = 0;
  std::uint64_t busy_cycles = 0;
  std::uint64_t mismatches = 0;

  void fields(auto& field) {
    field("cycles", cycles);
    field("busy_cycles", busy_cycles);
    field("mismatches", mismatches);
  }
};

/// How much a run simulated.
struct WorkCounts {
  std::uint64_t packet_hops = 0;
  std::uint64_t flit_hops = 0;

  void fields(auto& field) {
    field("packet_hops", packet_hops);
    field("flit_hops", flit_hops);
  }
};

/// The payload that fast-forward carried without packets.
struct SkipCounts {
  std::uint64_t skipped_bytes = 0;
  double skipped_share = 0;

  void fields(auto& field) {
    field("skipped_bytes", skipped_bytes);
    field("skipped_share", skipped_share);
  }
};

/// All that a run gives. docs/results.md explains each field, and simulate/make_result.cpp fills
/// them in.
struct RunResult {
  int format = 1;
  Status status{};
  std::optional<bool> interrupted;
  FailureReport failure;
  std::vector<BufferRow> deadlock;
  Time began{};
  Time simulated{};
  std::vector<FlowRow> flows;
  std::vector<JobRow> jobs;
  std::vector<OperationRow> operations;
  std::vector<PagingRow> unified_memory;
  std::vector<HostRow> hosts;
  PacketCounts packets;
  ControlCounts control;
  std::optional<RetryCounts> link_retry;
  std::optional<std::vector<FaultRow>> faults;
  LatencyStatistics latency;
  LatencyStatistics total_latency;
  LatencyBreakdown latency_breakdown;
  std::vector<PercentileRow> latency_distribution;
  std::vector<SlowdownRow> slowdown_by_size;
  Load load;
  std::optional<BacklogRow> backlog;
  LockstepCounts lockstep;
  WorkCounts work;
  std::optional<SkipCounts> fast_forward;
  std::vector<IncidentRow> incidents;
  std::vector<DatapathRow> datapaths;
  std::vector<SwitchRow> switches;
  std::vector<PortRow> ports;
  std::optional<SearchSummary> topoopt;
  boost::json::object scenario;      ///< every setting in force
  std::optional<Series> series;      ///< of the ports that the scenario watches
  std::optional<Series> all_series;  ///< or of all, for a page; it is not stored
  std::optional<boost::json::object> energy;

  void fields(auto& field) {
    field("format", format);
    field("status", status);
    field.if_any("interrupted", interrupted);
    failure.fields(field);
    field.if_any("deadlock", deadlock);
    field("began_ns", began);
    field("simulated_ns", simulated);
    field("flows", flows);
    field.if_any("jobs", jobs);
    field.if_any("operations", operations);
    field.if_any("unified_memory", unified_memory);
    field.if_any("hosts", hosts);
    field("packets", packets);
    field("control", control);
    field.if_any("link_retry", link_retry);
    field.if_any("faults", faults);
    field("latency_ns", latency);
    field("total_latency_ns", total_latency);
    field("latency_breakdown_ns", latency_breakdown);
    field("latency_distribution", latency_distribution);
    field("slowdown_by_size", slowdown_by_size);
    field("load", load);
    field.if_any("backlog", backlog);
    field("lockstep", lockstep);
    field("work", work);
    field.if_any("fast_forward", fast_forward);
    field("incidents", incidents);
    field("datapaths", datapaths);
    field("switches", switches);
    field("ports", ports);
    field.if_any("topoopt", topoopt);
    field("scenario", scenario);
    field.if_any("series", series);
    field.if_any("energy", energy);
  }
};

}  // namespace weft
