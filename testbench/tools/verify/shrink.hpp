#pragma once

#include <functional>

#include "verify/stimulus.hpp"

namespace weft {

/// A case that still fails, with as few and as plain stimuli as `fails` can be brought to accept.
/// To give up, `fails` says no from then on.
Stimuli shrink(Stimuli failing, const Constraints& constraints,
               const std::function<bool(const Stimuli&)>& fails);

}  // namespace weft
