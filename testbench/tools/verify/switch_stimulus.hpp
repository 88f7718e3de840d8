#pragma once

#include "verify/feed.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// What the harnesses of a switch can be given, whatever its pins.
Constraints switch_limits(const SwitchSetup& setup);
/// The header that a bench gives a packet.
Header header_for(const Feed::Numbered& numbered);

}  // namespace weft
