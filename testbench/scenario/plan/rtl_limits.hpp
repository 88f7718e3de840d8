#pragma once

// What only the models can do.

#include <optional>
#include <string>

#include "input/key.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// A setting that has no RTL.
struct RtlLack {
  const Key* key;  ///< null for the number of ports
  std::string what;
};

std::optional<RtlLack> lack_of_rtl(const SwitchSpec& spec, int ports);
std::optional<RtlLack> lack_of_rtl(const NicSpec& spec);

}  // namespace weft
