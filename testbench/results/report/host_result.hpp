#pragma once

#include <boost/json/object.hpp>
#include <string>
#include <vector>

#include "run/run.hpp"

namespace weft {

/// `operations`, `unified_memory` and `hosts`, where the hosts are real.
void add_hosts(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending,
               boost::json::object& result);

// From a result.
bool has_memory_work(const boost::json::object& result);
std::string summarise_hosts(const boost::json::object& result);
std::vector<std::string> unfinished_memory_work(const boost::json::object& result);

}  // namespace weft
