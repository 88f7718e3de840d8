#include <algorithm>

#include "resolve/routing/path_installer.hpp"

namespace weft {
namespace {

/// When each host has heard of a failure.
class News {
 public:
  News(const Topology& topology, const Notices& notices, Time at)
      : topology_(topology),
        at_(at),
        delays_(notices.delays(topology, flips_of(topology)[at], links_down_at(topology, at))) {}

  Time reaches(int host) const {
    const Time delay = delays_[topology_.device(host).ports.front().device];
    return delay == kNever ? kNever : at_ + delay + topology_.link_at(host, 0).delay;
  }

 private:
  const Topology& topology_;
  Time at_;
  std::vector<Time> delays_;
};

void hand_over(std::vector<Flow>& flows, std::size_t index, HostFailure& failure, int spare,
               const News& news) {
  Flow again = flows[index];
  const bool sender_fails = again.from == failure.host;
  (sender_fails ? again.from : again.to) = spare;
  const Time heard = news.reaches(again.from);
  if (again.from == again.to || heard == kNever) return;

  flows[index].given_up_at = sender_fails ? failure.at : heard;
  failure.taken_over = std::max(failure.taken_over.value_or(heard), heard);
  again.start = std::max(again.start, heard);
  again.restarts = index;
  flows.push_back(again);
}

}  // namespace

void add_takeovers(Routing& plan, const Notices& notices) {
  const Topology& topology = plan.topology;
  std::vector<Flow>& flows = plan.traffic.flows;
  std::set<int> taken;  // hosts that have failed, and spares at work
  for (HostFailure& failure : plan.host_failures) {
    const auto spare = topology.spares.find(failure.host);
    if (!taken.insert(failure.host).second || spare == topology.spares.end() ||
        !taken.insert(spare->second).second)
      continue;
    const News news(topology, notices, failure.at);
    for (std::size_t index = 0, count = flows.size(); index < count; ++index) {
      const Flow& flow = flows[index];
      if (flow.given_up_at == kNever && flow.stands_alone() &&
          (flow.from == failure.host || flow.to == failure.host)) {
        hand_over(flows, index, failure, spare->second, news);
      }
    }
  }
}

}  // namespace weft
