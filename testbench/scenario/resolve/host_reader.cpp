#include <fmt/format.h>

#include <set>

#include "real_hosts/parts.hpp"
#include "real_hosts/work_readers.hpp"
#include "resolve/readers.hpp"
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

void read_machines(Section& section, const Topology& topology, HostPlan& plan) {
  const Parts usual = Parts{link_preset("pcie5"), memory_preset("ddr5")}.changed_by(section);
  plan.machines.assign(topology.hosts(), {usual.link, usual.memory.whole()});
  std::set<int> changed;
  const auto change = [&](Section& some, const Parts& from) {
    std::vector<int> hosts = read_host_list(some, "hosts", topology);
    const Parts parts = from.changed_by(some);
    for (const int host : hosts) {
      if (!changed.insert(host).second)
        some.refuse("hosts",
                    "has " + topology.device(host).name + ", whose parts are given already");
      plan.machines[host] = {parts.link, parts.memory.whole()};
    }
    return hosts;
  };
  if (section.has("pool"))
    plan.pool = change(section.section("pool"), {link_preset("on-chip"), usual.memory});
  for (const int host : plan.pool) plan.machines[host].is_pooled = true;
  for (int host = 0; host < topology.hosts() && !section.has("link"); ++host) {
    if (changed.contains(host) || topology.rate_of(host) <= usual.link.rate) continue;
    section.warn("link", "is pcie5 by default, which is slower than the fabric's links at " +
                             topology.device(host).name);
    break;
  }
  if (!section.has("except")) return;
  for (Section* some : section.sections("except")) change(*some, usual);
}

}  // namespace

void read_hosts(Section& root, Scenario& scenario, Purpose purpose) {
  Section* traffic = root.has("traffic") ? &root.section("traffic") : nullptr;
  if (!root.has("host") && (traffic == nullptr || !has_memory_work(*traffic))) return;
  Section& section = root.section("host");
  if (scenario.traffic.open_loop)
    root.refuse("host", "cannot go with open-loop traffic, which waits for nothing");

  HostPlan& plan = scenario.hosts;
  read_machines(section, scenario.topology, plan);
  if (traffic != nullptr) {
    scenario.traffic.memory = {
        read_operations(*traffic, scenario.topology, plan),
        read_unified_memory(*traffic, scenario.topology, plan, scenario.seed / "unified memory")};
  }
  NicSpec& nic = scenario.nic_spec;
  if (nic.overhead < kLeastDmaOverhead) {
    root.section("packet").refuse(
        "overhead",
        fmt::format(
            "should be {}B or more with real hosts: each packet also says where its bytes go",
            kLeastDmaOverhead));
  }
  // A bench drives the NIC's own pins.
  nic.dma = purpose != Purpose::verification;
}

}  // namespace weft
