#include "hosts/trigger_counts.hpp"

#include <algorithm>

namespace weft {

TriggerCounts::TriggerCounts(const Plan& plan, Release release)
    : triggers_(plan.traffic.triggers), release_(std::move(release)), times_(triggers_.size()) {
  const Topology& topology = plan.topology;
  for (int host = 0; host < topology.hosts(); ++host)
    delay_ = std::max(delay_, topology.link_at(host, 0).delay);
}

void TriggerCounts::fire(int number, Time at) {
  if (number == kNoTrigger) return;
  const Trigger& trigger = triggers_[number];
  std::vector<Time>& times = times_[number];
  if (trigger.hosts.size() > 1) at += delay_;
  const auto added = times.insert(std::ranges::upper_bound(times, at), at);
  for (auto firing = static_cast<std::size_t>(added - times.begin()); firing < times.size();
       ++firing) {
    for (const std::size_t flow : trigger.released_by(firing)) release_(flow, times[firing]);
  }
}

}  // namespace weft
