#pragma once

#include <functional>
#include <vector>

#include "plan/plan.hpp"

namespace weft {

/// Turns the firings of triggers into the starts of flows. The hosts of a trigger share a process.
///
/// Hosts run ahead of each other, so firings come in any order, and a later call can bring a start
/// forward. Between hosts a firing takes as long as any host can be ahead, so that is never too
/// late.
class TriggerCounts {
 public:
  using Release = std::function<void(std::size_t flow, Time start)>;

  /// Keeps a reference to the scenario.
  TriggerCounts(const Plan& plan, Release release);

  /// Fires a trigger; `kNoTrigger` does nothing.
  void fire(int trigger, Time at);

 private:
  const std::vector<Trigger>& triggers_;
  Release release_;
  Time delay_{};
  std::vector<std::vector<Time>> times_;  // by trigger, rising
};

}  // namespace weft
