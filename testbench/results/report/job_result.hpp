#pragma once

#include <boost/json/array.hpp>
#include <string>

#include "run/run.hpp"

namespace weft {

/// A result's `jobs`.
boost::json::array jobs_of(const Scenario& scenario, const Snapshot& snapshot,
                           const Ending& ending);

/// For a terminal.
std::string summarise_jobs(const boost::json::array& jobs);
/// Why, and where, for each that is unfinished.
std::vector<std::string> unfinished_jobs(const boost::json::array& jobs);

}  // namespace weft
