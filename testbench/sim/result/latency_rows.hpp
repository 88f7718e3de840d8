#pragma once

#include <array>
#include <optional>

#include "measure/latency_split.hpp"

namespace weft {

/// The usual statistics of some latencies; they are empty if there is no sample.
struct LatencyStatistics {
  std::optional<Time> min;
  std::optional<Time> mean;
  std::optional<Time> p50;
  std::optional<Time> p90;
  std::optional<Time> p99;
  std::optional<Time> p999;
  std::optional<Time> max;
  std::uint64_t samples = 0;

  void fields(auto& field) {
    field("min", min);
    field("mean", mean);
    field("p50", p50);
    field("p90", p90);
    field("p99", p99);
    field("p999", p999);
    field("max", max);
    field("samples", samples);
  }
};

/// The mean of each part of some packets' latency.
struct MeanLatency {
  std::array<std::optional<Time>, kLatencyParts.size()> parts;
  std::optional<Time> total;
  std::uint64_t samples = 0;

  void fields(auto& field) {
    for (std::size_t part = 0; part < parts.size(); ++part) field(kLatencyParts[part], parts[part]);
    field("total", total);
    field("samples", samples);
  }
};

/// Where latency goes, for all packets and for the slowest.
struct LatencyBreakdown {
  MeanLatency all;
  MeanLatency from_p99;
  MeanLatency from_p999;

  void fields(auto& field) {
    field("all", all);
    field("from_p99", from_p99);
    field("from_p999", from_p999);
  }
};

/// A point of the distribution of packets' latencies.
struct PercentileRow {
  double percent = 0;
  Time latency{};
  Time total_latency{};

  void fields(auto& field) {
    field("percent", percent);
    field("latency_ns", latency);
    field("total_latency_ns", total_latency);
  }
};

}  // namespace weft
