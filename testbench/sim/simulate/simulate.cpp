#include "simulate/simulate.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <boost/json/value.hpp>
#include <optional>

#include "processes/messages.hpp"
#include "recorders/packet_logs.hpp"
#include "recorders/port_series.hpp"
#include "recorders/timeline.hpp"
#include "run/run.hpp"
#include "simulate/make_result.hpp"

namespace weft {
namespace {

Watch watch_for(const Plan& plan, const SimulationOptions& options) {
  if (plan.fast_forward) return {};
  if (!plan.watch.ports.empty() || (options.timeline.empty() && !options.records_all_ports))
    return plan.watch;
  if (2 * plan.topology.links().size() <= kMostWatchedPorts) return watch_all(plan.topology);
  if (options.timeline.empty()) return {};
  throw InputError(
      Location::of("--timeline", 1),
      fmt::format("the fabric has over {} ports; choose some, as in --set 'watch.ports=[H0]'",
                  kMostWatchedPorts));
}

/// What the processes have found of the user's RTL, as they loaded it.
void review_designs(const Plan& plan, ProcessGroup& processes, const Cosimulation& cosim) {
  std::set<std::string> warnings = cosim.warnings();
  gather(processes, warnings, {}, [&](auto& theirs) { warnings.merge(theirs); });
  bool is_used = cosim.uses_stand_in();
  gather(processes, is_used, {}, [&](bool theirs) { is_used |= theirs; });
  if (!processes.leads()) return;
  if (!is_used && std::ranges::any_of(plan.fidelities, uses_rtl)) cosim.require_stand_in_use();
  for (const std::string& warning : warnings) fmt::print(stderr, "{}\n", warning);
}

CodeCoverage coverage_of(ProcessGroup& processes, const Cosimulation& cosim) {
  CodeCoverage coverage = cosim.coverage();
  gather(processes, coverage.counts(), {},
         [&](const std::string& theirs) { coverage.add(theirs); });
  return coverage;
}

RunResult simulate_on(ProcessGroup& processes, const Plan& plan, const SimulationOptions& options) {
  const Watch watch = watch_for(plan, options);
  Cosimulation cosim(options.cosim, plan.module_design());
  auto fabric = std::make_unique<Fabric>(plan, processes, cosim, options.tick_every_cycle);
  review_designs(plan, processes, cosim);

  std::vector<std::unique_ptr<OrderedFile>> logs;
  if (!options.hops.empty()) logs.push_back(log_hops(*fabric, options.hops));
  if (!options.packets.empty()) logs.push_back(log_packets(*fabric, options.packets));
  std::optional<PortSeries> watcher;
  if (!watch.ports.empty()) watcher.emplace(*fabric, watch);
  std::optional<Timeline> timeline;
  if (!options.timeline.empty()) timeline.emplace(*fabric, watch, options.timeline);
  const auto each_file = [&](const auto& visit) {
    for (const auto& log : logs) visit(*log);
    if (timeline) visit(timeline->file());
  };
  const auto settle = [&](Time time) { each_file([&](OrderedFile& file) { file.settle(time); }); };

  const FinishedRun finished = [&] {
    try {
      return run(*fabric,
                 {processes.leads() ? options.progress : nullptr, settle, options.fills_buffers});
    } catch (const sc_core::sc_report&) {
      each_file(std::mem_fn(&OrderedFile::repeat_error));
      throw;
    }
  }();

  settle(kNever);
  cosim.commit();
  if (options.coverage != nullptr) *options.coverage = coverage_of(processes, cosim);
  std::optional<Series> series;
  if (watcher) series = watcher->finish(finished.ending.simulated);
  if (!processes.leads()) return {};
  for (const auto& log : logs) log->commit();
  // A large fabric's result then takes its place in memory.
  watcher.reset();
  fabric.reset();
  malloc_trim(0);
  RunResult result = make_result(plan, finished);
  if (timeline) timeline->commit(result, series.value_or(Series()));
  (plan.watch.ports.empty() ? result.all_series : result.series) = std::move(series);
  return result;
}

}  // namespace

RunResult simulate(const Plan& plan, const SimulationOptions& options) {
  const int processes =
      options.launched != nullptr ? options.launched->count() : options.local_processes;
  if (plan.fast_forward && processes > 1)
    throw InputError(Location::of("--jobs", 1), "fast_forward needs the run in one process");
  if (options.launched != nullptr) return simulate_on(*options.launched, plan, options);
  RunResult result;
  on_local_processes(options.local_processes, [&](ProcessGroup& processes) {
    result = simulate_on(processes, plan, options);
  });
  return result;
}

}  // namespace weft
