#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run/advance.hpp"
#include "run/deadlock.hpp"

namespace weft {

/// The first that applies.
enum class Status : std::uint8_t { failed, deadlocked, incomplete, saturated, complete };

/// In shares of the host links' rate, in wire bytes.
struct Load {
  double offered = 0;
  double accepted = 0;
};

/// Why work is unfinished that only needed more time.
inline constexpr const char* kRunStopped = "the run stopped";

/// How a run ended.
struct Ending {
  Status status = Status::complete;
  bool stopped = false;  ///< it had work left that it could have done
  bool interrupted = false;
  Time simulated{};
  Time began{};     ///< an idle time before the first start counts in no figure
  Time measured{};  ///< the length of the span that loads and window goodputs cover
  Load load;
  std::optional<BacklogVerdict> backlog;

  std::string failure;
  std::vector<BufferId> deadlock;

  Time lasted() const { return simulated - began; }
  /// Of a flow or a job.
  const char* why_unfinished(bool was_abandoned, bool may_be_lost) const;
};

/// Only the leader's is whole; the others have `ending.simulated`.
struct Outcome {
  Snapshot snapshot;
  Ending ending;
};

/// Simulates, and judges the end. Every process calls it, once a process.
Outcome run(Fabric& fabric, const RunHooks& hooks = {});

}  // namespace weft
