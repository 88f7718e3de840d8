#pragma once

// A message that changes rail crosses a server, and a host there sends it on.

#include <boost/container/static_vector.hpp>
#include <optional>
#include <span>

#include "collective/link_loads.hpp"
#include "collective/schedule.hpp"

namespace weft {

/// A relay sends nothing on until it has all of a message, so longer ones go in pieces. This is the
/// size of NCCL's.
inline constexpr std::int64_t kRelayedBytes = 512 << 10;

/// The hosts that a message passes, from its sender to its receiver.
using Way = boost::container::static_vector<int, 5>;

/// Where no path leads from one host to another: the one in its server that is on the right rail.
std::optional<int> needed_relay(const Topology& topology, const std::vector<RouteTable>& routes,
                                int from, int to);

Way way_between(const FabricSketch& fabric, int from, int to);
/// For a member's send. `hosts` are the group's.
Way way_of(const FabricSketch& fabric, std::span<const int> hosts, const Schedule& schedule,
           int member, int peer, int rail);

}  // namespace weft
