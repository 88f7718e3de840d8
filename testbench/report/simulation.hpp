#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <functional>

#include "scenario/scenario.hpp"

namespace weft {

struct SimulationOptions {
  std::filesystem::path rtl;    ///< an edited copy of rtl/
  std::filesystem::path waves;  ///< an FST file to write
  std::filesystem::path hops;   ///< a CSV file to write
  bool tick_every_cycle = false;
  std::function<void(double share, Time now)> progress;
};

/// Runs a scenario and returns the result that docs/results.md describes. Once a process.
boost::json::object simulate(const Scenario& scenario, const SimulationOptions& options = {});

}  // namespace weft
