#pragma once

#include <string>
#include <vector>

#include "topology/topology.hpp"

namespace weft {

/// One or a list of: a name, FIRST..LAST or FIRST..LAST:STEP. Refuses none, and a host twice.
std::vector<int> read_host_list(Section& section, const std::string& key, const Topology& topology);

}  // namespace weft
