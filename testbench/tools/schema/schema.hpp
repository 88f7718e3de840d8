#pragma once

#include <boost/json/object.hpp>

namespace weft {

/// The JSON Schema of a scenario. It is found by watching `resolve` read, so it has no list
/// of keys to keep up to date.
boost::json::object scenario_schema();

}  // namespace weft
