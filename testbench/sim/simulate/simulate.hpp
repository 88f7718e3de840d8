#pragma once

#include <filesystem>
#include <functional>

#include "plan/plan.hpp"
#include "processes/process_group.hpp"
#include "result/result.hpp"
#include "verilated/cosim_options.hpp"

namespace weft {

/// What a simulation needs besides its plan: files to write, and how to treat RTL.
struct SimulationOptions {
  CosimOptions cosim;
  // Files to write.
  std::filesystem::path hops;
  std::filesystem::path packets;
  std::filesystem::path timeline;
  bool tick_every_cycle = false;
  CodeCoverage* coverage = nullptr;  ///< gets what `cosim` asks to be counted
  std::function<void(double share, Time now)> progress;
  /// If the scenario watches no port, the result gets `all_series`, unless the ports are too many.
  bool records_all_ports = false;
  /// The processes to run on: those that have been launched, or else so many on this machine.
  ProcessGroup* launched = nullptr;
  int local_processes = 1;
  /// Else an open loop ends once it is known to be saturated, and its load may be overstated.
  bool fills_buffers = true;
};

/// Runs a scenario, once a process. Each launched process calls it, and only the leader gets a
/// result.
RunResult simulate(const Plan& plan, const SimulationOptions& options = {});

}  // namespace weft
