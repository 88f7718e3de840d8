#include "report/simulation.hpp"

#include <fmt/core.h>

#include <boost/json/value.hpp>
#include <optional>

#include "fabric/run.hpp"
#include "measure/port_series.hpp"
#include "report/packet_logs.hpp"
#include "report/result.hpp"
#include "report/timeline.hpp"

namespace weft {
namespace {

Watch watch_for(const Scenario& scenario, const SimulationOptions& options) {
  if (!scenario.watch.ports.empty() || (options.timeline.empty() && options.series == nullptr))
    return scenario.watch;
  if (2 * scenario.topology.links().size() <= kMostWatchedPorts)
    return watch_all(scenario.topology);
  if (options.timeline.empty()) return {};
  throw InputError(
      Location::of("--timeline", 1),
      fmt::format("the fabric has over {} ports; choose some, as in --set 'watch.ports=[H0]'",
                  kMostWatchedPorts));
}

}  // namespace

boost::json::object simulate(const Scenario& scenario, const SimulationOptions& options) {
  const Watch watch = watch_for(scenario, options);
  Cosimulation cosim(options.cosim, scenario.module_design());
  Fabric fabric(scenario, cosim, options.tick_every_cycle);
  for (const std::string& warning : cosim.warnings()) fmt::print(stderr, "{}\n", warning);

  std::vector<std::unique_ptr<OrderedFile>> logs;
  if (!options.hops.empty()) logs.push_back(log_hops(fabric, options.hops));
  if (!options.packets.empty()) logs.push_back(log_packets(fabric, options.packets));
  std::optional<PortSeries> watcher;
  if (!watch.ports.empty()) watcher.emplace(fabric, watch);
  std::optional<Timeline> timeline;
  if (!options.timeline.empty()) timeline.emplace(fabric, watch, options.timeline);

  const Ending ending = run(fabric, options.progress);

  cosim.commit();
  if (options.coverage != nullptr) *options.coverage = cosim.coverage();
  for (const auto& log : logs) log->commit();
  boost::json::object result = make_result(fabric, ending);
  if (!watcher) return result;
  boost::json::object series = watcher->finish(ending.simulated);
  if (timeline) timeline->commit(result, series);
  if (!scenario.watch.ports.empty()) {
    result["series"] = std::move(series);
  } else if (options.series != nullptr) {
    *options.series = std::move(series);
  }
  return result;
}

}  // namespace weft
