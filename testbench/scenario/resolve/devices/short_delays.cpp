#include <algorithm>
#include <set>

#include "keys/scenario_keys.hpp"
#include "resolve/devices/stage.hpp"
#include "topology/topology_keys.hpp"

namespace weft {

void raise_short_delays(Section& root, Devices& plan) {
  Time period{};
  for (const NicClass& nics : plan.nic_classes) period = std::max(period, nics.spec.clock.period());
  for (int device = plan.topology.hosts(); device < std::ssize(plan.topology.devices()); ++device) {
    period = std::max(period, plan.switch_spec_at(device).clock.period());
  }
  std::set<std::pair<Section*, std::string>> raised;
  for (Topology::Link& link : plan.topology.links()) {
    Section* section = std::exchange(link.delay_section, nullptr);
    if (link.spec.delay >= period) continue;
    link.spec.delay = period;
    if (!raised.emplace(section, link.delay_key).second) continue;
    const std::string delay = kPicoseconds.format(period.count());
    const std::string what = "is below one clock period, and is raised to " + delay;
    if (section == nullptr) {
      root.section(keys::scenario::kTopology)
          .warn(keys::topology::kFile, "has a link whose delay " + what);
      continue;
    }
    section->warn(link.delay_key, what);
    section->record(link.delay_key, delay);
  }
}

}  // namespace weft
