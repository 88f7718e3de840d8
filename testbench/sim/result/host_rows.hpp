#pragma once

#include <optional>
#include <string>

#include "result/latency_rows.hpp"
#include "result/status.hpp"

namespace weft {

/// When some work of a real host began and ended.
struct WorkTimes {
  Time start{};
  std::optional<Time> finish;
  std::optional<Time> time;
  std::optional<double> goodput_gbps;
  std::optional<Unfinished> unfinished;

  void fields(auto& field) {
    field("start_ns", start);
    field("finish_ns", finish);
    field("time_ns", time);
    field("goodput_gbps", goodput_gbps);
    field.if_any("unfinished", unfinished);
  }
};

/// What became of one stream of operations.
struct OperationRow {
  std::string name;
  std::string kind;
  std::string from;
  std::string to;
  int bytes = 0;
  std::int64_t count = 0;
  std::int64_t completed = 0;
  std::int64_t failed = 0;
  WorkTimes times;
  std::optional<std::optional<double>> window_goodput_gbps;
  LatencyStatistics latency;

  void fields(auto& field) {
    field("name", name);
    field("kind", kind);
    field("from", from);
    field("to", to);
    field("bytes", bytes);
    field("count", count);
    field("completed", completed);
    field("failed", failed);
    times.fields(field);
    field.if_any("window_goodput_gbps", window_goodput_gbps);
    field("latency_ns", latency);
  }
};

/// What became of one run over unified memory.
struct PagingRow {
  std::string name;
  std::string policy;
  std::string host;
  std::string home;
  std::int64_t pages = 0;
  std::int64_t accesses = 0;
  std::int64_t completed = 0;
  std::int64_t faults = 0;
  std::int64_t fault_batches = 0;
  std::int64_t pages_in = 0;
  std::int64_t evictions = 0;
  std::int64_t pages_out = 0;
  WorkTimes times;

  void fields(auto& field) {
    field("name", name);
    field("policy", policy);
    field("host", host);
    field("home", home);
    field("pages", pages);
    field("accesses", accesses);
    field("completed", completed);
    field("faults", faults);
    field("fault_batches", fault_batches);
    field("pages_in", pages_in);
    field("evictions", evictions);
    field("pages_out", pages_out);
    times.fields(field);
  }
};

/// How busy a real host's link and memory were.
struct HostRow {
  std::string name;
  double to_host_utilisation = 0;
  double to_device_utilisation = 0;
  double memory_utilisation = 0;
  std::int64_t max_send_buffer_bytes = 0;
  std::int64_t max_receive_buffer_bytes = 0;

  void fields(auto& field) {
    field("name", name);
    field("to_host_utilisation", to_host_utilisation);
    field("to_device_utilisation", to_device_utilisation);
    field("memory_utilisation", memory_utilisation);
    field("max_send_buffer_bytes", max_send_buffer_bytes);
    field("max_receive_buffer_bytes", max_receive_buffer_bytes);
  }
};

}  // namespace weft
