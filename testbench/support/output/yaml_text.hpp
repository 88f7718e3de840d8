#pragma once

#include <string>

#include "input/node.hpp"

namespace weft {

std::string to_yaml_text(const Node& document);

}  // namespace weft
