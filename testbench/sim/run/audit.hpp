#pragma once

#include <string>

#include "run/snapshot.hpp"

namespace weft {

/// Whatever is not accounted for at the end of a run; empty if all is. Every process calls it, and
/// the leader gives the arguments and gets the answer. `drained`: at rest, with no deadlock.
std::string audit(Fabric& fabric, const Snapshot& snapshot, bool drained);

}  // namespace weft
