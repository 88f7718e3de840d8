#pragma once

// How long a packet takes in the idle fabric.

#include "plan/plan.hpp"

namespace weft {

/// From a post to the last bit at the receiver, along one path. It leaves out the short wait for a
/// header at each switch, which the bounds below count.
Time idle_time(const Routing& plan, const std::vector<Step>& path, int bytes);

/// What the routes between two hosts allow, at the start of a run and with no other traffic.
struct PathBounds {
  Time quickest = kNever;  ///< for a packet's first bit to reach the receiver
  Time slowest{};
  std::uint64_t bits_per_second = 0;  ///< of all the paths together
  std::uint64_t one_link = 0;         ///< the most that one packet can get
};

/// `length` is the packet's, on the wire. Each link has the best rate that it has within `span`.
PathBounds path_bounds(const Routing& plan, int from, int to, int length, Span span);

/// Like `for_each_output`, but where all paths are alike it visits one. A large fat tree has
/// thousands between two hosts.
template <class Visit>
void for_each_unlike_output(const Routing& plan, int device, int host, SourceRoute route,
                            Visit visit) {
  if (!plan.has_alike_paths)
    return for_each_output(plan.topology, plan.routes, device, host, route, visit);
  const std::vector<int>& ports = plan.routes[device].to(plan.topology.address(host)).ports;
  if (!ports.empty()) visit(ports.front());
}

Rate best_rate(const LinkSpec& link, Span span);
/// The different ones that a host's first switch or router has for a host.
std::vector<SourceRoute> routes_from(const Routing& plan, int device, int to);

}  // namespace weft
