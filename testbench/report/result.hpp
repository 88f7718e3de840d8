#pragma once

#include <boost/json/object.hpp>

#include "fabric/run.hpp"

namespace weft {

/// The result of a run, as docs/results.md describes it.
boost::json::object make_result(const Fabric& fabric, const Ending& ending);

}  // namespace weft
