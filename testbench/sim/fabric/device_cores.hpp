#pragma once

#include <memory>
#include <vector>

#include "plan/device_setup.hpp"
#include "plan/plan.hpp"
#include "verilated/cosimulation.hpp"
#include "verilated/lockstep_core.hpp"

namespace weft {

/// Weft's RTL for one device of a scenario.
RtlDesign design_of(const Plan& plan, Part part, Fit fit);
/// Every RTL design that a scenario needs, the user's too.
std::vector<RtlDesign> rtl_designs(const Plan& plan, const CosimOptions& options = {});

/// The core of one clocked device.
template <class Setup>
struct DeviceCore {
  std::unique_ptr<Core<Setup>> core;
  bool needs_every_cycle = false;  ///< it cannot be trusted to keep time with its clock stopped
};

/// For a device at one of the clocked fidelities. Throws `InputError`.
DeviceCore<NicSetup> make_nic_core(const Plan& plan, Part nic, Cosimulation& cosim,
                                   LockstepScore& score);
DeviceCore<SwitchSetup> make_switch_core_at(const Plan& plan, int device, Cosimulation& cosim,
                                            LockstepScore& score);

}  // namespace weft
