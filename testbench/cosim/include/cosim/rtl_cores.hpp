#pragma once

#include <memory>

#include "weft/cycle/core.hpp"

namespace weft {

/// For a platform with no scenario: Weft's RTL as a core, alone or in lockstep with the model. It
/// is Verilated, or found in the cache, when the simulation starts and its sizes are known.
enum class RtlRole : std::uint8_t { alone, in_lockstep };

std::unique_ptr<NicCore> make_rtl_nic_core(RtlRole role = RtlRole::alone);
std::unique_ptr<SwitchCore> make_rtl_switch_core(RtlRole role = RtlRole::alone);

}  // namespace weft
