#pragma once

#include <set>
#include <string>
#include <vector>

#include "real_hosts/host_plan.hpp"
#include "real_hosts/memory_work.hpp"
#include "topology/topology.hpp"
#include "weft/base/random.hpp"

namespace weft {

/// Of one stream's buffers or one run's pages, which the simulator must hold too.
inline constexpr std::int64_t kMostBufferBytes = std::int64_t{1} << 32;
inline constexpr std::int64_t kMostOperations = 1'000'000'000;

/// `operations` and `unified_memory` of `traffic`. Their places in memory are left open.
std::vector<OperationStream> read_operations(Section& traffic, const Topology& topology,
                                             const HostPlan& hosts);
std::vector<UnifiedRun> read_unified_memory(Section& traffic, const Topology& topology,
                                            const HostPlan& hosts, Seed seed);

// For both.

/// Some hosts, or `pool`.
std::vector<int> read_far_hosts(Section& section, const std::string& key, const Topology& topology,
                                const HostPlan& hosts);
void refuse_pooled(Section& section, const std::string& key, int host, const Topology& topology,
                   const HostPlan& hosts);
/// Refuses one that is taken.
std::string read_name(Section& section, const std::string& usual, std::set<std::string>& taken);

}  // namespace weft
