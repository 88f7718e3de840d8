#pragma once

#include <boost/json/value.hpp>
#include <string>

#include "expression/expression.hpp"

namespace weft {

/// The numbers at a dotted path of a result. A list takes an index, an item's name, or `*`.
Numbers numbers_at(const boost::json::object& root, const std::string& path);

}  // namespace weft
