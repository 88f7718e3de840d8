#pragma once

#include <filesystem>
#include <vector>

#include "input/node.hpp"

namespace weft {

/// The files that a scenario reads, or a change to one, if they exist. Throws `InputError`.
std::vector<std::filesystem::path> files_named_in(const Node& document);

}  // namespace weft
