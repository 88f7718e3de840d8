#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace weft {

using HostPair = std::pair<int, int>;

/// The pairs, no two of which share a host, whose weights have the largest sum.
std::vector<HostPair> heaviest_matching(int hosts, const std::map<HostPair, std::int64_t>& weights);

}  // namespace weft
