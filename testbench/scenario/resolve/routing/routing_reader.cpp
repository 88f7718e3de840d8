#include <fmt/format.h>

#include <algorithm>

#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "resolve/routing/host_routes.hpp"
#include "resolve/routing/path_installer.hpp"
#include "resolve/routing/stage.hpp"

namespace weft {
namespace {

/// How one class of switch gets its tables.
struct Control {
  bool is_central;
  std::optional<Time> delay;  // from a fault to the tables that suit it
};

Control read_control(const SwitchSection& switches, const Routing& plan) {
  Section& section = switches.section;
  const int network = switches.devices.network;
  // Beside the main network there is no stack to say, and sprayed packets may take any port.
  const bool is_sprayed = network != kMainNetwork && plan.nic_spec_on(network).spray == "oblivious";
  const std::string balancing =
      section.read(keys::switch_::kBalancing, is_sprayed ? "adaptive" : "ecmp");
  if (balancing != "central") switches.spec.balancing = balancing;
  read_sampling(section, switches.spec);
  read_flowlets(section, switches.spec);

  Control control{balancing == "central", {}};
  if (control.is_central && switches.present && plan.path_policy &&
      !plan.path_policy->prefers_tables) {
    section.warn(keys::switch_::kBalancing,
                 "is central, which gives a host one path; all-path routing uses ecmp instead");
    section.record(keys::switch_::kBalancing, "ecmp");
    control.is_central = false;
  }

  if (section.peek(keys::switch_::kReroute) == "never") {
    section.record(keys::switch_::kReroute, "never");
  } else {
    control.delay = section.read(keys::switch_::kReroute,
                                 std::chrono::microseconds(control.is_central ? 1000 : 100));
  }
  if (!plan.has_outages()) section.ignore(keys::switch_::kReroute, "no link goes down");
  return control;
}

/// By network: from a fault to the tables that suit it, if they ever change.
using Delays = std::vector<std::optional<Time>>;

void note_changes(const std::vector<RouteTable>& before, const std::vector<RouteTable>& after,
                  Time at, const Delays& delays, Routing& plan) {
  const Topology& topology = plan.topology;
  for (int device = topology.hosts(); device < std::ssize(after); ++device) {
    const std::optional<Time> delay = delays[topology.network_at(device, 0)];
    for (int host = 0; delay && host < topology.hosts(); ++host) {
      const int address = topology.address(host);
      const Route& route = after[device].to(address);
      if (route != before[device].to(address))
        plan.route_changes[device].push_back({at + *delay, address, route});
    }
  }
}

void reroute_tables(Routing& plan, const Delays& delays) {
  const Topology& topology = plan.topology;
  HostRoutes host_routes(plan);
  std::vector<RouteTable> before = plan.routes;
  for (const auto& [at, links] : flips_of(topology)) {
    const DownLinks down = links_down_at(topology, at);
    const auto told_on = [&, at = at](int network) {
      return delays[network] ? at + *delays[network] : kNever;
    };
    Fault fault{.at = at, .links = links, .told = at};
    for (const int link : links)
      fault.told = std::max(fault.told, told_on(topology.links()[link].network));
    fault.is_heard = fault.told != kNever;
    const std::vector<RouteTable> left = shortest_paths(topology, down);
    host_routes.follow(fault, down, [&](int device, int host) {
      return Onward{.reaches = !left[device].to(topology.address(host)).ports.empty(),
                    .told = told_on(topology.network_at(device, 0))};
    });
    std::vector<RouteTable> after = plan.balanced_tables_without(down);
    note_changes(before, after, at, delays, plan);
    before = std::move(after);
    plan.note_fault(std::move(fault));
  }
}

void warn_of_hosts_cut_off(Section& root, const Routing& plan) {
  const auto fault = std::ranges::find_if(plan.faults, &Fault::pairs_cut_off);
  if (fault == plan.faults.end()) return;
  const auto [from, to] = fault->first_cut_off;
  root.warn(keys::scenario::kFaults,
            fmt::format("leave no route from {} to {} at {}", plan.topology.device(from).name,
                        plan.topology.device(to).name, kPicoseconds.format(fault->at.count())));
}

void plan_paths(Section& root, Routing& plan, const Notices& notices) {
  for (const SwitchSection& routers : switch_sections(root, plan)) {
    if (routers.role == Role::router && plan.has_outages())
      routers.section.ignore(keys::switch_::kReroute,
                             "routers keep their tables, and notice tells the sources");
  }
  const auto unreliable =
      std::ranges::find_if_not(plan.nic_classes, &NicSpec::reliable, &NicClass::spec);
  if (unreliable == plan.nic_classes.end()) {
    add_takeovers(plan, notices);
  } else if (!plan.host_failures.empty() && !plan.topology.spares.empty() &&
             !plan.traffic.flows.empty()) {
    section_of(root, *unreliable)
        .warn(keys::nic::kRecovery,
              "is none, so no sender knows what a spare should take over; try preset rtp");
  }
  if (!plan.host_failures.empty() && !plan.topology.spares.empty() &&
      !plan.traffic.workload.jobs.empty())
    root.warn(keys::scenario::kFaults,
              "fail an NPU; its spare takes over flows, and never a rank of a job");
  install_paths(plan, notices);
}

Notices read_notices(Section& root, const Routing& plan) {
  const auto section = [&](const Key& key) -> Section& {
    return section_for_all(root, plan, Role::router, key);
  };
  const Notices notices{
      static_cast<Notices::Kind>(section(keys::router::kNotice).read_index(keys::router::kNotice)),
      section(keys::router::kNoticeTime).read(keys::router::kNoticeTime),
      plan.router_spec().latency};
  for (const Key* key :
       std::array<const Key*, 2>{&keys::router::kNotice, &keys::router::kNoticeTime}) {
    if (!plan.has_outages()) {
      section(*key).ignore(*key, "no link goes down");
    } else if (!plan.path_policy) {
      section(*key).ignore(*key, "with switches in the fabric, reroute makes new tables");
    }
  }
  return notices;
}

bool has_alike_paths(const Routing& plan) {
  const Topology& topology = plan.topology;
  if (topology.routing || plan.path_policy || !plan.traffic.unusable_links.empty()) return false;
  for (int device = 0; device < std::ssize(topology.devices()); ++device) {
    const bool is_alike = device < topology.hosts() ? topology.device(device).ports.size() == 1
                                                    : &plan.switch_spec_at(device) ==
                                                          &plan.switch_spec_at(topology.hosts());
    if (!is_alike) return false;
  }
  return std::ranges::all_of(topology.links(), [&](const Topology::Link& link) {
    const Topology::Link& first = topology.links().front();
    return link.spec == first.spec && link.spec.changes.empty() && link.cost == first.cost;
  });
}

}  // namespace

void read_routing(Section& root, Routing& plan) {
  std::map<int, std::pair<std::optional<Time>, std::string>> delays;  // by network, and its key
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    const Control control = read_control(switches, plan);
    if (!switches.present) continue;
    const int network = switches.devices.network;
    const auto& [delay, key] =
        delays
            .try_emplace(network, control.delay, switches.section.path_of(keys::switch_::kReroute))
            .first->second;
    if (plan.has_outages(network) && control.delay != delay) {
      switches.section.refuse(keys::switch_::kReroute,
                              "should equal " + key + ": old and new routes together could loop");
    }
    if (control.is_central)
      std::ranges::copy(switches.devices.devices, back_inserter(plan.centrally_routed));
  }
  std::ranges::sort(plan.centrally_routed);
  if (!plan.centrally_routed.empty()) plan.routes = plan.balanced_tables_without({});

  const Notices notices = read_notices(root, plan);
  if (plan.path_policy) {
    plan_paths(root, plan, notices);
  } else if (plan.has_outages()) {
    Delays by_network(plan.topology.networks.size());
    for (const auto& [network, delay] : delays) by_network[network] = delay.first;
    reroute_tables(plan, by_network);
  }
  warn_of_hosts_cut_off(root, plan);
  plan.has_alike_paths = has_alike_paths(plan);
}

}  // namespace weft
