#pragma once

#include <boost/json/object.hpp>

#include "run/run.hpp"

namespace weft {

/// The result of a run, as docs/results.md describes it.
boost::json::object make_result(const Scenario& scenario, const Snapshot& snapshot,
                                const Ending& ending);

/// As a result names the buffers of a cycle.
boost::json::array buffers_of(const Topology& topology, const std::vector<BufferId>& cycle);

}  // namespace weft
