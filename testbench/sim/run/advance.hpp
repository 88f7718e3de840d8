#pragma once

#include <functional>
#include <optional>
#include <string>

#include "fabric/fabric.hpp"
#include "measure/backlog_trend.hpp"

namespace weft {

/// What a caller is told while a run goes on.
struct RunHooks {
  /// Told the share of the work that is done, and the simulated time.
  std::function<void(double, Time)> progress;
  /// On several processes, each calls it whenever all have done all work before a time.
  std::function<void(Time)> settled;
  /// A saturated open loop goes on while its buffers are filling.
  bool fills_buffers = true;
};

/// How the kernel stopped, on all processes.
struct Halt {
  std::string failure;  ///< the checker's message, if one has fired
  std::optional<Time> failed_at;
  bool at_rest = false;                   ///< no device has work left, not even after `stop`
  std::optional<BacklogVerdict> backlog;  ///< of an open loop whose window has ended
};

/// Simulates until nothing moves, until `stop` or an interrupt. Every process calls it, once a
/// process.
Halt advance(Fabric& fabric, const RunHooks& hooks);

}  // namespace weft
