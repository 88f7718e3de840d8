#pragma once

#include <boost/json/object.hpp>

#include "result/result.hpp"
#include "topology/topology.hpp"

namespace weft {

/// What a page shows of a run's result, at a size that a browser takes easily. `result` is
/// `run` as JSON.
boost::json::object run_view(const RunResult& run, const boost::json::object& result);

/// The same `fabric` as that has, with no load.
boost::json::object fabric_view(const Topology& topology);

}  // namespace weft
