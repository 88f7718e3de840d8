#include "fast_forward/streams.hpp"

#include <algorithm>

#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

/// A message that then lost a packet would never end, whatever was skipped.
bool can_lose_for_good(const Plan& plan, int network) {
  const auto is_lossy = [](const SwitchClass& switches) { return switches.spec.is_lossy(); };
  return !plan.nic_spec_on(network).reliable() &&
         (plan.worst_link_loss(network) > 0 || plan.has_outages(network) ||
          std::ranges::any_of(plan.switches_on(network), is_lossy));
}

bool keeps_to_shares(const Plan& plan, int network) {
  const auto is_unfair = [](const SwitchClass& switches) {
    return switches.spec.is_lossy() || switches.spec.shares.ranked();
  };
  return std::ranges::none_of(plan.switches_on(network), is_unfair);
}

}  // namespace

std::vector<StreamPlan> streams_of(const Plan& plan) {
  std::vector<bool> loses(plan.topology.networks.size());
  std::vector<bool> is_fair(loses.size());
  for (const int network : plan.networks()) {
    loses[network] = can_lose_for_good(plan, network);
    is_fair[network] = keeps_to_shares(plan, network);
  }

  std::vector<StreamPlan> streams;
  const auto add = [&](int from, int to, Seed activity, const SwitchTree* tree, bool can_skip,
                       int job, Time start) {
    const int network = plan.network_between(from, to);
    const NicSpec& nic = plan.nic_spec_at(from, network);
    const bool has_control = CongestionControls::get(nic.congestion).make != nullptr;
    streams.push_back({from, to, network, &nic, activity.value(), tree,
                       can_skip && tree == nullptr && !loses[network],
                       is_fair[network] && !has_control && !nic.shares.ranked(), job, start});
  };
  for (const Flow& flow : plan.traffic.flows) {
    add(flow.from, flow.to, Seed() / "flow" / streams.size(), nullptr,
        !flow.first_message && !flow.restarts && flow.given_up_at == kNever && flow.bytes > 0,
        StreamPlan::kNoJob, flow.trigger == kNoTrigger ? flow.start : kNever);
  }
  const Workload& workload = plan.traffic.workload;
  for (const QueuePair& pair : workload.queue_pairs) {
    const bool is_of_sends = pair.key.group == QueuePair::kSends;
    const Group* group =
        is_of_sends ? nullptr : &workload.jobs[pair.key.job].groups[pair.key.group];
    const int activity = is_of_sends ? 0 : 1 + group->activity;
    add(pair.from, pair.to, Seed() / "job" / pair.key.job / activity,
        pair.group_address < 0 ? nullptr
                               : &workload.trees[workload.group_addresses[pair.group_address].tree],
        true, pair.key.job, workload.jobs[pair.key.job].start);
    if (!is_of_sends && group->is_awaited_last) streams.back().group_with_slack = pair.key.group;
  }
  return streams;
}

}  // namespace weft
