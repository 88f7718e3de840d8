#include <fmt/core.h>

#include <algorithm>

#include "scenario/readers.hpp"

namespace weft {
namespace {

Fidelity read_level(Section& section, const std::string& key) {
  const std::vector<std::string>& names = fidelity_names();
  return static_cast<Fidelity>(std::ranges::find(names, section.choice(key, "tlm", names)) -
                               names.begin());
}

void refuse_what_rtl_lacks(Section& root, const Scenario& scenario, int number) {
  const Topology::Device& device = scenario.topology.device(number);
  if (device.role == Role::host) return;
  if (scenario.relay_spec(number).queueing == Queueing::output) {
    root.section(device.role == Role::router ? "router" : "switch")
        .refuse("queueing", fmt::format("is output, an ideal with no RTL; run {} at tlm or cycle",
                                        device.name));
  }
  if (device.ports.size() > kMaxRtlPorts) {
    root.refuse("topology", fmt::format("gives {} {} ports, and the RTL has at most {}; run it at "
                                        "tlm or cycle",
                                        device.name, device.ports.size(), kMaxRtlPorts));
  }
}

}  // namespace

const std::vector<std::string>& fidelity_names() {
  static const std::vector<std::string> kNames{"tlm", "cycle", "rtl", "lockstep"};
  return kNames;
}

void read_fidelities(Section& root, Scenario& scenario) {
  const Topology& topology = scenario.topology;
  if (root.is_map("fidelity")) {
    Section& levels = root.section("fidelity");
    scenario.fidelities.assign(topology.devices().size(), read_level(levels, "default"));
    for (const std::string& name : levels.keys()) {
      if (name == "default") continue;
      scenario.fidelities[topology.device_named(name, levels.where(name))] =
          read_level(levels, name);
    }
  } else {
    scenario.fidelities.assign(topology.devices().size(), read_level(root, "fidelity"));
  }
  for (int device = 0; device < std::ssize(scenario.fidelities); ++device) {
    if (uses_rtl(scenario.fidelities[device])) refuse_what_rtl_lacks(root, scenario, device);
  }
}

}  // namespace weft
