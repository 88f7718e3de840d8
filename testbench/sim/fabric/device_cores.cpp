#include "fabric/device_cores.hpp"

#include <set>

#include "plan/device_setup.hpp"
#include "scoreboard/axi_core.hpp"
#include "scoreboard/scored_core.hpp"
#include "weft/cycle/cores.hpp"

namespace weft {
namespace {

template <class Visit>
RtlDesign with_setup(const Scenario& scenario, int device, Visit visit) {
  return device < scenario.topology.hosts() ? visit(nic_setup_of(scenario, device))
                                            : visit(switch_setup_of(scenario, device));
}

/// The model, alone or in lockstep.
template <class Setup>
DeviceCore<Setup> around_model(const Setup& setup, const Scenario& scenario, int device,
                               Cosimulation& cosim, LockstepScore& score) {
  const std::string& name = scenario.topology.device(device).name;
  std::unique_ptr<RtlCore<Setup>> rtl;
  if (scenario.fidelities[device] == Fidelity::lockstep)
    rtl = cosim.make_rtl(setup, name, scenario.design_for(device));
  const bool needs_every_cycle = cosim.records() || (rtl && !rtl->has_pin("wake_o"));
  return {cosim.make_model(setup, name, std::move(rtl), score), needs_every_cycle};
}

bool is_plain_model(const Scenario& scenario, int device, const Cosimulation& cosim) {
  return scenario.fidelities[device] == Fidelity::cycle && !cosim.records();
}

}  // namespace

RtlDesign design_of(const Scenario& scenario, int device, Fit fit) {
  return with_setup(scenario, device, [&](const auto& setup) { return design_for(setup, fit); });
}

std::vector<RtlDesign> rtl_designs(const Scenario& scenario, const CosimOptions& options) {
  const Cosimulation cosim(options, scenario.module_design());
  std::set<RtlDesign> designs;
  for (int device = 0; device < std::ssize(scenario.fidelities); ++device) {
    if (!uses_rtl(scenario.fidelities[device])) continue;
    designs.insert(with_setup(scenario, device, [&](const auto& setup) {
      return cosim.design_of(setup, scenario.design_for(device));
    }));
  }
  return {designs.begin(), designs.end()};
}

DeviceCore<NicSetup> make_nic_core(const Scenario& scenario, int device, Cosimulation& cosim,
                                   LockstepScore& score) {
  if (is_plain_model(scenario, device, cosim)) return {make_core(scenario.nic_spec)};
  const NicSetup setup = nic_setup_of(scenario, device);
  if (scenario.fidelities[device] != Fidelity::rtl)
    return around_model(setup, scenario, device, cosim, score);
  return {
      cosim.make_rtl(setup, scenario.topology.device(device).name, scenario.design_for(device))};
}

DeviceCore<SwitchSetup> make_switch_core_at(const Scenario& scenario, int device,
                                            Cosimulation& cosim, LockstepScore& score) {
  if (is_plain_model(scenario, device, cosim)) return {make_core(scenario.switch_spec_at(device))};
  const SwitchSetup setup = switch_setup_of(scenario, device);
  if (scenario.fidelities[device] != Fidelity::rtl)
    return around_model(setup, scenario, device, cosim, score);

  const std::string& name = scenario.topology.device(device).name;
  const Design* design = scenario.design_for(device);
  if (design != nullptr && design->interface == kAxiStream)
    return {make_axi_core(std::make_unique<AxiSwitch>(cosim, *design, setup, name))};
  auto rtl = cosim.make_rtl(setup, name, design);
  if (design == nullptr || !setup.only_forwards()) return {std::move(rtl)};
  RtlCore<SwitchSetup>& pins = *rtl;
  return {std::make_unique<ScoredCore>(std::move(rtl), pins, design->promises, setup.spec.ports)};
}

}  // namespace weft
