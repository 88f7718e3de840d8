#pragma once

#include <functional>
#include <string>

#include "fabric/fabric.hpp"

namespace weft {

/// Time has 52 bits, so a run with no `stop` still has an end.
inline constexpr Time kLastTime = std::chrono::hours(1);

struct RunHooks {
  /// Told the share of the work that is done, and the simulated time.
  std::function<void(double, Time)> progress;
  /// On several ranks, each calls it whenever all have done all work before a time.
  std::function<void(Time)> settled;
};

/// How the kernel stopped, on all ranks.
struct Halt {
  std::string failure;   ///< the checker's message, if one has fired
  bool at_rest = false;  ///< no device has work left, not even after `stop`
};

/// Simulates until nothing moves, or until `stop`. Every rank calls it, once a process.
Halt advance(Fabric& fabric, const RunHooks& hooks);

}  // namespace weft
