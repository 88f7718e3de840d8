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

Rate best_rate(const LinkSpec& link, Span span);
/// The different ones that a host's first switch or router has for a host.
std::vector<SourceRoute> routes_from(const Routing& plan, int device, int to);

}  // namespace weft
