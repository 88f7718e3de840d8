#pragma once

#include "pins/rtl_design.hpp"
#include "plan/design.hpp"

namespace weft {

/// A user's top module. A parameter whose value is the name of one of `sizes` gets that size.
RtlDesign top_design_of(const Design& design, const std::map<std::string, std::int64_t>& sizes);

/// Weft's RTL in the folder, with a user's module in the place of one of its own. Throws
/// `InputError`.
UserSources sources_with_stand_in(const Design& design, const std::filesystem::path& rtl);

}  // namespace weft
