#include "fabric/device_cores.hpp"

#include <set>

#include "scoreboard/axi_core.hpp"
#include "scoreboard/scored_core.hpp"
#include "topology/selection.hpp"
#include "weft/cycle/cores.hpp"

namespace weft {
namespace {

template <class Visit>
RtlDesign with_setup(const Plan& plan, Part part, Visit visit) {
  return part.device < plan.topology.hosts() ? visit(nic_setup_of(plan, part))
                                             : visit(switch_setup_of(plan, part.device));
}

/// The model, alone or in lockstep.
template <class Setup>
DeviceCore<Setup> around_model(const Setup& setup, const Plan& plan, int device,
                               const std::string& name, Cosimulation& cosim, LockstepScore& score) {
  std::unique_ptr<RtlCore<Setup>> rtl;
  if (plan.fidelities[device] == Fidelity::lockstep)
    rtl = cosim.make_rtl(setup, name, plan.design_for(device));
  const bool needs_every_cycle = cosim.records() || (rtl && !rtl->has_pin("wake_o"));
  return {cosim.make_model(setup, name, std::move(rtl), score), needs_every_cycle};
}

bool is_plain_model(const Plan& plan, int device, const Cosimulation& cosim) {
  return plan.fidelities[device] == Fidelity::cycle && !cosim.records();
}

}  // namespace

RtlDesign design_of(const Plan& plan, Part part, Fit fit) {
  return with_setup(plan, part, [&](const auto& setup) { return design_for(setup, fit); });
}

std::vector<RtlDesign> rtl_designs(const Plan& plan, const CosimOptions& options) {
  const Cosimulation cosim(options, plan.module_design());
  std::set<RtlDesign> designs;
  for (int device = 0; device < std::ssize(plan.fidelities); ++device) {
    if (!uses_rtl(plan.fidelities[device])) continue;
    for (const Part part : parts_of(plan.topology, device)) {
      designs.insert(with_setup(plan, part, [&](const auto& setup) {
        return cosim.design_of(setup, plan.design_for(device));
      }));
    }
  }
  return {designs.begin(), designs.end()};
}

DeviceCore<NicSetup> make_nic_core(const Plan& plan, Part nic, Cosimulation& cosim,
                                   LockstepScore& score) {
  const auto [device, network] = nic;
  if (is_plain_model(plan, device, cosim)) return {make_core(plan.nic_spec_at(device, network))};
  const NicSetup setup = nic_setup_of(plan, nic);
  const std::string name = nic_name(plan.topology, device, network);
  if (plan.fidelities[device] != Fidelity::rtl)
    return around_model(setup, plan, device, name, cosim, score);
  return {cosim.make_rtl(setup, name, plan.design_for(device))};
}

DeviceCore<SwitchSetup> make_switch_core_at(const Plan& plan, int device, Cosimulation& cosim,
                                            LockstepScore& score) {
  if (is_plain_model(plan, device, cosim))
    return {plan.groups.contains(device) ? make_switch_core()
                                         : make_core(plan.switch_spec_at(device))};
  const SwitchSetup setup = switch_setup_of(plan, device);
  const std::string& name = plan.topology.device(device).name;
  if (plan.fidelities[device] != Fidelity::rtl)
    return around_model(setup, plan, device, name, cosim, score);

  const Design* design = plan.design_for(device);
  if (design != nullptr && design->interface == kAxiStream)
    return {make_axi_core(std::make_unique<AxiSwitch>(cosim, *design, setup, name))};
  auto rtl = cosim.make_rtl(setup, name, design);
  if (design == nullptr || !setup.only_forwards()) return {std::move(rtl)};
  RtlCore<SwitchSetup>& pins = *rtl;
  return {std::make_unique<ScoredCore>(std::move(rtl), pins, design->promises, setup.spec.ports)};
}

}  // namespace weft
