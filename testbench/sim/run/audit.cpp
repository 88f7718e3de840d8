#include "run/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fabric/fabric.hpp"
#include "processes/messages.hpp"
#include "weft/base/failure.hpp"

namespace weft {
namespace {

std::string audit_devices(Fabric& fabric, bool has_losses) {
  const int hosts = fabric.plan().topology.hosts();
  const auto devices = static_cast<int>(fabric.plan().topology.devices().size());
  std::map<int, std::string> failures;
  for (const int number : fabric.own_devices()) {
    if (number < hosts && has_losses) fabric.for_each_nic(number, std::mem_fn(&Nic::excuse_losses));
    try {
      for (const auto& part : fabric.parts(number)) part->audit();
    } catch (const Failure& failure) {
      // Switches first: a packet that one has swallowed shows at the hosts only as its absence.
      failures[number < hosts ? devices + number : number] = failure.what();
    }
  }
  gather(fabric.processes(), failures, {}, [&](auto& theirs) { failures.merge(theirs); });
  return failures.empty() ? "" : failures.begin()->second;
}

/// With a recovery, only giving up explains unfinished work; with none, a loss does.
bool is_explained(const NicSpec& nic, bool is_given_up, bool has_losses) {
  return nic.reliable() ? is_given_up : has_losses;
}

bool is_explained(const Plan& plan, bool is_given_up, bool has_losses) {
  return std::ranges::any_of(plan.nic_classes, [&](const NicClass& nics) {
    return is_explained(nics.spec, is_given_up, has_losses);
  });
}

/// A flow or a job may be left unfinished only if it says why.
std::string audit_flows(const Plan& plan, const Measurements& seen, bool drained, bool has_losses) {
  const bool any_abandoned = std::ranges::any_of(seen.flows, &FlowProgress::abandoned);
  for (std::size_t index = 0; index < seen.flows.size(); ++index) {
    const FlowProgress& flow = seen.flows[index];
    const bool waits_for_others = !flow.has_begun && !plan.traffic.flows[index].stands_alone();
    const bool is_given_up = waits_for_others ? any_abandoned : flow.abandoned;
    const Flow& planned = plan.traffic.flows[index];
    const bool is_excused =
        is_explained(plan.nic_spec_between(planned.from, planned.to), is_given_up, has_losses) ||
        ((waits_for_others || planned.relayed) && is_explained(plan, any_abandoned, has_losses));
    // A NIC acknowledges what has yet to reach a real host's memory.
    const bool must_be_there = flow.acknowledged && (drained || plan.hosts.is_ideal());
    if (!flow.finished && (must_be_there || (drained && !is_excused))) {
      return fmt::format("flow {} is unfinished, and {}", plan.traffic.flows[index].name,
                         flow.acknowledged ? "yet acknowledged" : "nothing has stopped it");
    }
  }
  for (auto progress = seen.jobs.begin(); const Job& job : plan.traffic.workload.jobs) {
    const bool is_excused =
        job.has_wildcards || is_explained(plan, progress->abandoned, has_losses);
    if (!progress++->finished() && drained && !is_excused && !job.has_rival_receives())
      return fmt::format("job {} is unfinished, and nothing has stopped it", job.name);
  }
  return {};
}

/// Checks the operations and unified memory of a fabric that has drained.
std::string audit_memory_work(const Plan& plan, const HostProgress& seen, bool has_losses) {
  if (!seen.finished(plan.traffic.memory)) {
    const bool is_excused = is_explained(plan, seen.has_given_up(), has_losses);
    return is_excused ? "" : "an operation is unfinished, and nothing has stopped it";
  }
  for (const auto& [host, usage] : seen.usage) {
    if (usage.is_wrong)
      return fmt::format("the memory of {} is not as its operations should leave it",
                         plan.topology.device(host).name);
  }
  return {};
}

}  // namespace

std::string audit(Fabric& fabric, const Snapshot& snapshot, bool drained) {
  const Plan& plan = fabric.plan();
  const Measurements& seen = snapshot.seen;
  const std::uint64_t lost =
      snapshot.count(Incident::Kind::drop) + snapshot.count(Incident::Kind::trim);
  bool has_losses = snapshot.has_losses();
  broadcast(fabric.processes(), drained, has_losses);
  std::string failure = drained ? audit_devices(fabric, has_losses) : "";
  if (!fabric.processes().leads()) return {};

  const std::uint64_t injected = seen.injected + snapshot.copied - snapshot.reduced;
  if (injected != seen.delivered + lost + snapshot.in_flight) {
    return fmt::format(
        "{} packets were injected, but {} are delivered, {} dropped or trimmed and {} in flight",
        injected, seen.delivered, lost, snapshot.in_flight);
  }
  if (failure.empty()) failure = audit_flows(plan, seen, drained, has_losses);
  if (failure.empty() && drained) failure = audit_memory_work(plan, seen.hosts, has_losses);
  if (failure.empty() && std::ranges::count(plan.fidelities, Fidelity::lockstep) > 0 &&
      snapshot.lockstep.cycles == 0) {
    return "lockstep compared no cycle: nothing reached the devices in lockstep";
  }
  return failure;
}

}  // namespace weft
