#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "result/result.hpp"
#include "run/advance.hpp"
#include "run/deadlock.hpp"

namespace weft {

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
  std::optional<Time> failed_at;
  std::vector<BufferId> deadlock;

  Time lasted() const { return simulated - began; }
  /// Why a flow or a job is unfinished.
  Unfinished why_unfinished(bool was_abandoned, bool may_be_lost) const;
};

/// A run as the fabric leaves it. Only the leader's is whole; the others have `ending.simulated`.
struct FinishedRun {
  Snapshot snapshot;
  Ending ending;
};

/// Simulates, and judges the end. Every process calls it, once a process.
FinishedRun run(Fabric& fabric, const RunHooks& hooks = {});

}  // namespace weft
