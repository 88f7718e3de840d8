#pragma once

#include <memory>

#include "scoreboard/axi_switch.hpp"

namespace weft {

/// An AXI4-Stream switch between flit links, as a chip would put it between its MACs. Each input
/// has the buffer that its credits stand for, and each output stores a packet whole, since a link
/// can have no gaps.
std::unique_ptr<SwitchCore> make_axi_core(std::unique_ptr<AxiSwitch> device);

}  // namespace weft
