#include <algorithm>

#include "simulate/make_result.hpp"

namespace weft {
namespace {

/// When the last packet that a fault cost was sent.
Time last_loss_of(const Plan& plan, const Snapshot& snapshot, const Fault& fault) {
  const Topology& topology = plan.topology;
  Time last = fault.at;
  for (const int number : fault.links) {
    const Topology::Link& link = topology.links()[number];
    const auto outage =
        std::ranges::find(link.spec.outages, fault.at, &Outage::from) - link.spec.outages.begin();
    for (const int end : {link.one, link.other}) {
      const std::vector<Topology::Neighbour>& ports = topology.device(end).ports;
      const auto port = static_cast<int>(
          std::ranges::find(ports, number, &Topology::Neighbour::link) - ports.begin());
      last = std::max(last, snapshot.devices[end].ports[port].statistics.last_losses[outage]);
    }
  }
  return last;
}

Time recovery_of(const Fault& fault, Time last_loss) {
  if (!fault.is_heard || fault.pairs_cut_off > 0) return kNever;
  return fault.told == kNever ? last_loss : std::max(fault.told, last_loss);
}

}  // namespace

void add_faults(const Plan& plan, const FinishedRun& run, RunResult& result) {
  if (plan.faults.empty()) return;
  std::vector<FaultRow>& rows = result.faults.emplace();
  for (const Fault& fault : plan.faults) {
    if (fault.at > run.ending.simulated) break;
    const auto after = [&](Time later) {
      return only_if(later != kNever, std::max(later - fault.at, Time{}));
    };
    const Time last_loss = last_loss_of(plan, run.snapshot, fault);
    rows.push_back({.at = fault.at,
                    .link = plan.topology.link_name(fault.links.front()),
                    .links = std::ssize(fault.links),
                    .sources_told = fault.sources,
                    .pairs_cut_off = fault.pairs_cut_off,
                    .told = after(fault.told),
                    .last_loss = after(last_loss),
                    .recovery = after(recovery_of(fault, last_loss)),
                    .resent = after(run.snapshot.seen.last_resends.at(fault.at))});
  }
}

}  // namespace weft
