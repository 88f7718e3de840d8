#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "keys/scenario_keys.hpp"
#include "real_hosts/host_keys.hpp"
#include "real_hosts/parts.hpp"
#include "real_hosts/work_readers.hpp"
#include "resolve/devices/stage.hpp"
#include "topology/host_list.hpp"

namespace weft {
namespace {

struct Parts {
  HostLinkSpec link;
  MemoryPart memory;

  Parts changed_by(Section& section) const {
    return {read_host_link(section, "link", link), read_memory(section, "memory", memory)};
  }
};

void read_machines(Section& section, const Topology& topology, HostPlan& host_plan) {
  const Parts usual = Parts{link_preset("pcie5"), memory_preset("ddr5")}.changed_by(section);
  host_plan.machines.assign(topology.hosts(), {usual.link, usual.memory.whole()});
  std::set<int> changed;
  const auto change = [&](Section& some, const Parts& from) {
    std::vector<int> hosts = read_host_list(some, "hosts", topology);
    const Parts parts = from.changed_by(some);
    for (const int host : hosts) {
      if (!changed.insert(host).second)
        some.refuse(keys::some_hosts::kHosts,
                    "has " + topology.device(host).name + ", whose parts are given already");
      host_plan.machines[host] = {parts.link, parts.memory.whole()};
    }
    return hosts;
  };
  if (section.has(keys::host::kPool))
    host_plan.pool =
        change(section.section(keys::host::kPool), {link_preset("on-chip"), usual.memory});
  for (const int host : host_plan.pool) host_plan.machines[host].is_pooled = true;
  for (int host = 0; host < topology.hosts() && !section.has(keys::host::kLink); ++host) {
    if (changed.contains(host) || topology.rate_of(host) <= usual.link.rate) continue;
    section.warn(keys::host::kLink,
                 "is pcie5 by default, which is slower than the fabric's links at " +
                     topology.device(host).name);
    break;
  }
  if (!section.has(keys::host::kExcept)) return;
  for (Section* some : section.sections(keys::host::kExcept)) change(*some, usual);
}

void read_costs_of_messages(Section& section, Devices& plan) {
  HostPlan& hosts = plan.hosts;
  hosts.post_time = section.read(keys::host::kPostTime);
  hosts.inline_bytes = section.read(keys::host::kInline);
  hosts.completion_time = section.read(keys::host::kCompletionTime);
  if (!plan.traffic.flows.empty() || !plan.traffic.workload.jobs.empty()) return;
  for (const char* key : {"post_time", "inline", "completion_time"})
    section.ignore(key, "there is no flow and no job");
}

/// A machine's preset has its host for perftest. Its library's costs already have the host in them.
bool asks_for_hosts(Section& root, const Traffic& traffic) {
  if (!root.has(keys::scenario::kHost)) return false;
  const std::vector<Job>& jobs = traffic.workload.jobs;
  const bool is_users = root.raw(keys::scenario::kHost)->preset.empty();
  const auto has_software = [](const Job& job) { return job.software.has_value(); };
  if (std::ranges::none_of(jobs, has_software))
    return is_users || (!jobs.empty() && std::ranges::all_of(jobs, &Job::needs_host));
  if (is_users || std::ranges::any_of(jobs, &Job::needs_host)) {
    root.ignore(keys::scenario::kHost, "a job has software, whose costs have the host in them");
    if (!is_users)
      root.warn(keys::scenario::kTraffic,
                "has perftest beside a job with software, so its hosts are ideal");
  }
  return false;
}

}  // namespace

void read_hosts(Section& root, Devices& plan, Purpose purpose) {
  Section* traffic =
      root.has(keys::scenario::kTraffic) ? &root.section(keys::scenario::kTraffic) : nullptr;
  const bool needs_memory = traffic != nullptr && has_memory_work(*traffic);
  if (root.peek(keys::scenario::kHost) == "ideal") {
    if (needs_memory)
      root.refuse(keys::scenario::kHost,
                  "is ideal, but operations and unified memory need a real one");
    return root.record(keys::scenario::kHost, "ideal");
  }
  if (!needs_memory && !asks_for_hosts(root, plan.traffic)) return;
  Section& section = root.section(keys::scenario::kHost);
  if (plan.traffic.open_loop)
    root.refuse(keys::scenario::kHost, "cannot go with open-loop traffic, which waits for nothing");
  if (plan.topology.addresses() > kMaxRtlAddresses) {
    root.refuse(
        keys::scenario::kTopology,
        fmt::format("has over {} hosts, which a real host's driver cannot name", kMaxRtlAddresses));
  }

  HostPlan& host_plan = plan.hosts;
  read_machines(section, plan.topology, host_plan);
  read_costs_of_messages(section, plan);
  if (traffic != nullptr) {
    plan.traffic.memory = {
        read_operations(*traffic, plan.topology, host_plan),
        read_unified_memory(*traffic, plan.topology, host_plan, plan.seed / "unified memory")};
  }
  for (NicClass& nics : plan.nic_classes) {
    Section& packet = packet_section(root, plan, nics.network);
    if (nics.spec.overhead < kLeastDmaOverhead) {
      packet.refuse(
          keys::packet::kOverhead,
          fmt::format(
              "should be {}B or more with real hosts: each packet also says where its bytes go",
              kLeastDmaOverhead));
    }
    if (nics.spec.payload != plan.nic_spec().payload) {
      packet.refuse(
          keys::packet::kPayload,
          "should be the same on every network with real hosts: one engine cuts them all");
    }
    // A bench drives the NIC's own pins.
    nics.spec.dma = purpose != Purpose::verification;
  }
}

}  // namespace weft
