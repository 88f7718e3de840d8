#pragma once

#include <array>

#include "accuracy/loaded_scenario.hpp"

namespace weft::test {

struct Measure {
  const char* name;
  const char* of_flows;
  const char* of_open_loop;
  double band;
};

inline constexpr std::array kMeasures{
    Measure{"throughput", "mean(flows.*.goodput_gbps)", "load.accepted", 0.02},
    Measure{"finish", "max(flows.*.finish_ns)", "simulated_ns", 0.02},
    Measure{"p99 latency", "latency_ns.p99", "latency_ns.p99", 0.10}};

/// `tlm`'s means over `cycle`'s, less one.
struct Comparison {
  int seeds = 0;
  bool is_settled = false;
  bool holds_for_each_seed = true;  ///< not only for their means
  std::array<double, kMeasures.size()> errors{};
  std::array<double, kMeasures.size()> margins{};  ///< of 95% confidence

  /// The largest error, in widths of its band.
  double worst() const;
};

/// Takes seeds until each margin is within half its band, wherever the mean lies.
Comparison compare_fidelities(const LoadedScenario& scenario, int most_seeds);

}  // namespace weft::test
