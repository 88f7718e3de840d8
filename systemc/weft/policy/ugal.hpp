#pragma once

#include <cstdint>

#include "weft/protocol/source_route.hpp"

namespace weft {

/// UGAL's choice at a packet's first router. A path's delay is taken to be its hops
/// times the load of its first port, to which `bias` adds the time of a hop with no queue.
template <class IsDown, class Load>
bool takes_detour(const Detour& detour, std::uint32_t bias, IsDown is_down, Load load) {
  if (detour.weight == 0) return true;
  if (is_down(detour.port)) return false;
  if (is_down(detour.minimal_port)) return true;
  const auto delay = [&](int port) { return std::uint64_t{load(port)} + bias; };
  return delay(detour.minimal_port) << kWeightFractionBits > delay(detour.port) * detour.weight;
}

}  // namespace weft
