#pragma once

#include <vector>

#include "pins/route_layout.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The register writes that put a freshly reset device into service, as its driver would make them.
std::vector<Write> register_writes(const SwitchSetup& setup);
std::vector<Write> register_writes(const NicSetup& setup);

Write change_write(const RouteLayout& layout, const RouteChange& change);
/// Those that describe the buffer at the far end of one port's link.
std::vector<Write> peer_writes(int port, const BufferSpec& peer);

}  // namespace weft
