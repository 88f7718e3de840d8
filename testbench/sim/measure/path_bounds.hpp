#pragma once

#include "plan/plan.hpp"

namespace weft {

/// What the routes between two hosts allow, at the start of a run and with no other traffic.
struct PathBounds {
  Time quickest = kNever;  ///< for a packet's first bit to reach the receiver
  Time slowest{};
  std::uint64_t bits_per_second = 0;  ///< of all the paths together
  std::uint64_t one_link = 0;         ///< the most that one packet can get
};

/// `length` is the packet's, on the wire. Each link has the best rate that it has within `span`.
PathBounds path_bounds(const Plan& plan, int from, int to, int length, Span span);

Rate best_rate(const LinkSpec& link, Span span);
/// The different ones that a host's first switch or router has for a host.
std::vector<SourceRoute> routes_from(const Plan& plan, int device, int to);

}  // namespace weft
