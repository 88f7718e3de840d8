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

/// How one kind of switch gets its tables.
struct Control {
  Role role;
  bool is_central;
  std::optional<Time> delay;  // from a fault to the tables that suit it
};

Control read_control(const SwitchRole& switches, const Routing& plan) {
  Section& section = switches.section;
  const std::string balancing = section.read(keys::switch_::kBalancing);
  if (balancing == "adaptive") switches.spec.balancing = Balancing::adaptive;
  if (balancing == "containers") switches.spec.balancing = Balancing::containers;

  Control control{switches.role, balancing == "central", {}};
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

void note_changes(const std::vector<RouteTable>& before, const std::vector<RouteTable>& after,
                  Time at, Routing& plan) {
  const Topology& topology = plan.topology;
  for (int device = topology.hosts(); device < std::ssize(after); ++device) {
    for (int host = 0; host < topology.hosts(); ++host) {
      const int address = topology.address(host);
      const Route& route = after[device].to(address);
      if (route != before[device].to(address))
        plan.route_changes[device].push_back({at, address, route});
    }
  }
}

void reroute_tables(Routing& plan, std::optional<Time> delay) {
  const Topology& topology = plan.topology;
  HostRoutes host_routes(plan);
  std::vector<RouteTable> before = plan.routes;
  for (const auto& [at, links] : flips_of(topology)) {
    const DownLinks down = links_down_at(topology, at);
    Fault fault{.at = at,
                .links = links,
                .told = delay ? at + *delay : kNever,
                .is_heard = delay.has_value()};
    const std::vector<RouteTable> left = shortest_paths(topology, down);
    host_routes.follow(fault, down, [&](int device, int host) {
      return Onward{.reaches = !left[device].to(topology.address(host)).ports.empty(),
                    .told = fault.told};
    });
    if (delay) {
      std::vector<RouteTable> after = plan.balanced_tables_without(down);
      note_changes(before, after, fault.told, plan);
      before = std::move(after);
    }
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
  if (plan.has_outages())
    root.section(keys::scenario::kRouter)
        .ignore(keys::switch_::kReroute, "routers keep their tables, and notice tells the sources");
  if (plan.nic_spec.reliable()) {
    add_takeovers(plan, notices);
  } else if (!plan.host_failures.empty() && !plan.topology.spares.empty() &&
             !plan.traffic.flows.empty()) {
    root.section(keys::scenario::kNic)
        .warn(keys::nic::kRecovery,
              "is none, so no sender knows what a spare should take over; try preset rtp");
  }
  if (!plan.host_failures.empty() && !plan.topology.spares.empty() &&
      !plan.traffic.workload.jobs.empty())
    root.warn(keys::scenario::kFaults,
              "fail an NPU; its spare takes over flows, and never a rank of a job");
  install_paths(plan, notices);
}

Notices read_notices(Section& router, const Routing& plan) {
  const Notices notices{static_cast<Notices::Kind>(router.read_index(keys::router::kNotice)),
                        router.read(keys::router::kNoticeTime), plan.router_spec.latency};
  for (const char* key : {"notice", "notice_time"}) {
    if (!plan.has_outages()) {
      router.ignore(key, "no link goes down");
    } else if (!plan.path_policy) {
      router.ignore(key, "with switches in the fabric, reroute makes new tables");
    }
  }
  return notices;
}

}  // namespace

void read_routing(Section& root, Routing& plan) {
  std::vector<Control> controls;
  for (const SwitchRole& switches : switch_roles_of(root, plan)) {
    const Control control = read_control(switches, plan);
    if (!switches.present) continue;
    if (!controls.empty() && plan.has_outages() && control.delay != controls.front().delay) {
      switches.section.refuse(
          keys::switch_::kReroute,
          "should equal switch.reroute: old and new routes together could loop");
    }
    controls.push_back(control);
    if (control.is_central) plan.centrally_routed.push_back(control.role);
  }
  if (!plan.centrally_routed.empty()) plan.routes = plan.balanced_tables_without({});

  const Notices notices = read_notices(root.section(keys::scenario::kRouter), plan);
  if (plan.path_policy) {
    plan_paths(root, plan, notices);
  } else if (plan.has_outages()) {
    reroute_tables(plan, controls.empty() ? std::nullopt : controls.front().delay);
  }
  warn_of_hosts_cut_off(root, plan);
}

}  // namespace weft
