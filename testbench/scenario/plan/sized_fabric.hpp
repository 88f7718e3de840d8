#pragma once

#include "plan/routing.hpp"

namespace weft {

/// The fourth stage of a `Plan`. Its specs are whole, and its flows have their connections.
struct SizedFabric : Routing {
  Time round_trip{};  ///< of the idle fabric, on the longest path that the traffic takes
};

}  // namespace weft
