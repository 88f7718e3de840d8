#include "report/simulation.hpp"

#include <optional>

#include "fabric/run.hpp"
#include "report/hop_log.hpp"
#include "report/result.hpp"

namespace weft {

boost::json::object simulate(const Scenario& scenario, const SimulationOptions& options) {
  std::optional<Waves> waves;
  std::optional<HopLog> hops;
  if (!options.waves.empty()) waves.emplace(options.waves);
  if (!options.hops.empty()) hops.emplace(options.hops);

  Fabric fabric(scenario, {options.rtl, waves ? &*waves : nullptr, options.tick_every_cycle});
  if (hops) hops->watch(fabric);
  const Ending ending = run(fabric, options.progress);

  if (waves) waves->commit();
  if (hops) hops->commit();
  return make_result(fabric, ending);
}

}  // namespace weft
