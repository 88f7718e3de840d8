#pragma once

#include "weft/cycle/core.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The models trust their inputs, and a user's bench may give any bits. These throw
/// `std::invalid_argument` for a lane, port, connection or size that the device does not have.
void require_legal(const CoreInputs& inputs, const SwitchSetup& setup);
void require_legal(const CoreInputs& inputs, const NicSetup& setup);

}  // namespace weft
