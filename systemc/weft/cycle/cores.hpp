#pragma once

#include <memory>

#include "weft/cycle/core.hpp"

namespace weft {

/// The cycle-exact C++ model of the switch and of the router.
std::unique_ptr<SwitchCore> make_switch_core();
/// A switch with a link layer.
std::unique_ptr<SwitchCore> make_router_core();
/// The cycle-exact C++ model of the NIC.
std::unique_ptr<NicCore> make_nic_core();
/// The model of a NIC whose spec has `dma`.
std::unique_ptr<NicCore> make_dma_nic_core();

/// Whichever of those is for this kind of device.
inline std::unique_ptr<SwitchCore> make_core(const SwitchSpec& spec) {
  return spec.is_router ? make_router_core() : make_switch_core();
}
inline std::unique_ptr<NicCore> make_core(const NicSpec& spec) {
  return spec.dma ? make_dma_nic_core() : make_nic_core();
}

}  // namespace weft
