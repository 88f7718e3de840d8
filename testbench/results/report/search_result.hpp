#pragma once

#include <boost/json/object.hpp>
#include <string>

#include "plan/scenario.hpp"

namespace weft {

/// Adds `topoopt` to a result or an inspection, if TopoOpt has made its scenario.
void add_search(const Scenario& scenario, boost::json::object& result);
/// For a terminal; nothing if there was none.
std::string summarise_search(const boost::json::object& result);

}  // namespace weft
