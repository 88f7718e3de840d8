#pragma once

#include <optional>
#include <string>

#include "result/status.hpp"

namespace weft {

/// What became of one flow.
struct FlowRow {
  std::string name;
  std::string from;
  std::string to;
  std::int64_t bytes = 0;
  std::int64_t delivered_bytes = 0;
  std::optional<Time> start;
  std::optional<Time> finish;
  std::optional<double> goodput_gbps;
  Time ideal{};
  std::optional<double> slowdown;
  std::optional<Unfinished> unfinished;
  std::optional<std::string> spare;
  std::optional<std::optional<Time>> acknowledged;  ///< only with acknowledgements
  std::optional<std::uint64_t> retransmitted;       ///< these two only with a recovery
  std::optional<bool> abandoned;
  std::optional<std::optional<double>> window_goodput_gbps;  ///< only with `measure`

  void fields(auto& field) {
    field("name", name);
    field("from", from);
    field("to", to);
    field("bytes", bytes);
    field("delivered_bytes", delivered_bytes);
    field("start_ns", start);
    field("finish_ns", finish);
    field("goodput_gbps", goodput_gbps);
    field("ideal_ns", ideal);
    field("slowdown", slowdown);
    field.if_any("unfinished", unfinished);
    field.if_any("spare", spare);
    field.if_any("acknowledged_ns", acknowledged);
    field.if_any("retransmitted", retransmitted);
    field.if_any("abandoned", abandoned);
    field.if_any("window_goodput_gbps", window_goodput_gbps);
  }
};

/// The slowdowns of the flows in one class of sizes. A figure that an unfinished flow would set is
/// empty.
struct SlowdownRow {
  std::int64_t up_to_bytes = 0;
  std::int64_t flows = 0;
  std::int64_t unfinished = 0;
  std::optional<double> mean;
  std::optional<double> p50;
  std::optional<double> p99;
  std::optional<double> max;

  void fields(auto& field) {
    field("up_to_bytes", up_to_bytes);
    field("flows", flows);
    field("unfinished", unfinished);
    field("mean", mean);
    field("p50", p50);
    field("p99", p99);
    field("max", max);
  }
};

}  // namespace weft
