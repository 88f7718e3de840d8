#pragma once

#include <string>

#include "run/census.hpp"

namespace weft {

/// Whatever is not accounted for at the end of a run; empty if all is. Every rank calls it, and the
/// leader gives the arguments and gets the answer. `drained`: at rest, with no deadlock.
std::string audit(Fabric& fabric, const Census& census, bool drained);

}  // namespace weft
