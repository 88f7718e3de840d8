#pragma once

#include <map>
#include <set>
#include <vector>

#include "plan/routing.hpp"
#include "routing/notices.hpp"

namespace weft {

/// The times at which links go down or come up, each with those links.
std::map<Time, std::vector<int>> flips_of(const Topology& topology);

/// Under all-path routing: gives each router the paths that its hosts' traffic needs, the changes
/// to them after each fault, and each NIC the ports that lead to them.
void install_paths(Routing& plan, const Notices& notices);

/// When an NPU fails its spare takes its place. Each of its messages that is not known to be done
/// starts again from its first byte, once the sender has had the news.
void add_takeovers(Routing& plan, const Notices& notices);

}  // namespace weft
