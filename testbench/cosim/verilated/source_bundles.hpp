#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace weft {

/// Verilator writes hundreds of small files for a device, and each would parse the same headers.
/// Joins those in `folder` into a few, and returns the arguments that make `Vtop.mk` use them.
std::vector<std::string> bundle_sources(const ScratchFolder& folder);

}  // namespace weft
