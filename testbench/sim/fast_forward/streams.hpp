#pragma once

#include <cstdint>
#include <vector>

#include "plan/plan.hpp"

namespace weft {

/// A *stream* is a flow or a queue pair, and flows are numbered first.
/// What is known of a stream before the run.
struct StreamPlan {
  static constexpr int kNoJob = -1;
  static constexpr int kNoGroup = -1;

  int from;  ///< these two are hosts
  int to;
  int network;
  const NicSpec* nic;
  /// The same for the streams of one activity of a job. Each flow has its own.
  std::uint64_t activity;
  const SwitchTree* tree;  ///< null unless it sends to a group
  bool can_skip;
  /// Only queues can part its rate from its share. No congestion control, loss or priority can.
  bool follows_its_share;
  int job;
  Time start;                       ///< of the flow or the job; kNever if a trigger starts it
  int group_with_slack = kNoGroup;  ///< of its job, if that is awaited last
};

std::vector<StreamPlan> streams_of(const Plan& plan);

inline int stream_of(const Plan& plan, const QueuePair& pair) {
  return static_cast<int>(std::ssize(plan.traffic.flows) +
                          (&pair - plan.traffic.workload.queue_pairs.data()));
}

}  // namespace weft
