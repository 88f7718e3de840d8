#pragma once

#include <cstdint>
#include <vector>

#include "routing/routing.hpp"

namespace weft {

/// How news that a link has gone down, or come up, reaches the routers.
struct Notices {
  enum class Kind : std::uint8_t { direct, hop_by_hop, none };

  Kind kind = Kind::direct;
  Time handling{};  ///< that a router's software takes to see news and act on it
  Time crossing{};  ///< of a router, for a packet

  /// By device: how long after the change it has acted; kNever if it is cut off. The routers at the
  /// links' ends see it first. Direct news crosses other routers as a packet does, and news that
  /// spreads hop by hop is handled by each.
  std::vector<Time> delays(const Topology& topology, const std::vector<int>& changed,
                           const DownLinks& down) const;
};

}  // namespace weft
