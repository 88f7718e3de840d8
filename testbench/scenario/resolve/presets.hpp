#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/section.hpp"

namespace weft {

/// The document over its presets, of which a later one overrides an earlier; nothing if it has
/// none.
std::optional<Node> apply_presets(const Node& document);
/// The names of the presets, and `none`.
std::vector<std::string> preset_names();
/// Whether an item of `preset` names a file of the user's.
bool is_preset_file(const Node& name);
std::vector<std::string> read_presets(Section& root);

}  // namespace weft
