#pragma once

#include "verilated/port_map.hpp"

namespace weft {

/// The AXI4-Stream interface, with as many ports and bytes as the design's own pins have. Throws
/// `InputError` if it has fewer than `least_ports`.
PinTable axi_pins(const Design& design, const PortMap& map, int least_ports);

}  // namespace weft
