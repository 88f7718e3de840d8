#pragma once

#include "plan/sized_fabric.hpp"

namespace weft {

/// A scenario's spec, for one device.
NicSpec nic_spec_of(const SizedFabric& plan, int device);
SwitchSpec switch_spec_of(const SizedFabric& plan, int device);

/// What each of its inputs offers.
BufferSpec buffer_of(const SizedFabric& plan, int device);

/// What the device is told at reset in the scenario's fabric, for a bench that has no fabric.
NicSetup nic_setup_of(const SizedFabric& plan, int device);
SwitchSetup switch_setup_of(const SizedFabric& plan, int device);

}  // namespace weft
