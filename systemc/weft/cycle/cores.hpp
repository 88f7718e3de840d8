#pragma once

#include <memory>

#include "weft/cycle/core.hpp"

namespace weft {

/// The cycle-exact C++ model of any switch or router. Its setup says which it is.
std::unique_ptr<SwitchCore> make_switch_core();
inline std::unique_ptr<SwitchCore> make_router_core() { return make_switch_core(); }
/// The two kinds of switch, without a link layer.
std::unique_ptr<SwitchCore> make_crossbar_core();
std::unique_ptr<SwitchCore> make_shared_memory_core();
/// The crossbar, for a setup that has replicators.
std::unique_ptr<SwitchCore> make_multicast_core();
/// The cycle-exact C++ model of the NIC.
std::unique_ptr<NicCore> make_nic_core();
/// The model of a NIC whose spec has `dma`.
std::unique_ptr<NicCore> make_dma_nic_core();

/// Whichever of those is for this kind of device.
inline std::unique_ptr<SwitchCore> make_core(const SwitchSpec& spec) {
  if (spec.is_router) return make_router_core();
  return spec.shares_memory() ? make_shared_memory_core() : make_crossbar_core();
}
inline std::unique_ptr<SwitchCore> make_core(const SwitchSetup& setup) {
  return setup.groups.replicators > 0 ? make_multicast_core() : make_core(setup.spec);
}
inline std::unique_ptr<NicCore> make_core(const NicSpec& spec) {
  return spec.dma ? make_dma_nic_core() : make_nic_core();
}
inline std::unique_ptr<NicCore> make_core(const NicSetup& setup) { return make_core(setup.spec); }

}  // namespace weft
