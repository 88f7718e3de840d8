#pragma once

#include "measure/measurements.hpp"

namespace weft {

/// Adds what another process's hosts have seen.
void merge_into(Measurements& own, const Measurements& other);

}  // namespace weft
