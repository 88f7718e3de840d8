#pragma once

#include <optional>

#include "plan/overrides.hpp"
#include "plan/plan.hpp"

namespace weft {

/// A scenario made up around another tool's file, which is run by itself.
struct AssumedScenario {
  Node document;
  std::string note;  ///< tells the user what was assumed
};

/// If the file is another tool's: a scenario around it, with what neither it nor the overrides give
/// assumed. Throws `InputError`.
std::optional<AssumedScenario> assume_scenario(const std::filesystem::path& file,
                                               const Overrides& overrides, Purpose purpose);

/// For a file that is not that, and no scenario either. Throws `InputError`.
[[noreturn]] void refuse_unknown(const std::filesystem::path& file);

}  // namespace weft
