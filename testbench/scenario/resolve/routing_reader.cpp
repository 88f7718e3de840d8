#include <fmt/format.h>

#include <algorithm>

#include "resolve/host_routes.hpp"
#include "resolve/path_installer.hpp"
#include "resolve/readers.hpp"
#include "routing/path_search.hpp"

namespace weft {
namespace {

/// How one kind of switch gets its tables.
struct Control {
  Role role;
  bool is_central;
  std::optional<Time> delay;  // from a fault to the tables that suit it
};

Control read_control(const SwitchRole& switches, const Scenario& scenario) {
  Section& section = switches.section;
  const std::string balancing =
      section.choice("balancing", "ecmp", {"ecmp", "adaptive", "central", "containers"});
  if (balancing == "adaptive") switches.spec.balancing = Balancing::adaptive;
  if (balancing == "containers") switches.spec.balancing = Balancing::containers;

  Control control{switches.role, balancing == "central", {}};
  if (control.is_central && switches.present && scenario.path_policy &&
      !scenario.path_policy->prefers_tables) {
    section.warn("balancing",
                 "is central, which gives a host one path; all-path routing uses ecmp instead");
    section.record("balancing", "ecmp");
    control.is_central = false;
  }

  if (section.peek("reroute") == "never") {
    section.record("reroute", "never");
  } else {
    control.delay =
        section.time("reroute", std::chrono::microseconds(control.is_central ? 1000 : 100));
  }
  if (!scenario.has_outages()) section.ignore("reroute", "no link goes down");
  return control;
}

void note_changes(const std::vector<RouteTable>& before, const std::vector<RouteTable>& after,
                  Time at, Scenario& scenario) {
  const Topology& topology = scenario.topology;
  for (int device = topology.hosts(); device < std::ssize(after); ++device) {
    for (int host = 0; host < topology.hosts(); ++host) {
      const int address = topology.address(host);
      const Route& route = after[device].to(address);
      if (route != before[device].to(address))
        scenario.route_changes[device].push_back({at, address, route});
    }
  }
}

void reroute_tables(Scenario& scenario, std::optional<Time> delay) {
  const Topology& topology = scenario.topology;
  HostRoutes host_routes(scenario);
  std::vector<RouteTable> before = scenario.routes;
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
      std::vector<RouteTable> after = scenario.tables_without(down);
      note_changes(before, after, fault.told, scenario);
      before = std::move(after);
    }
    scenario.note_fault(std::move(fault));
  }
}

void warn_of_hosts_cut_off(Section& root, const Scenario& scenario) {
  const auto fault = std::ranges::find_if(scenario.faults, &Fault::pairs_cut_off);
  if (fault == scenario.faults.end()) return;
  const auto [from, to] = fault->first_cut_off;
  root.warn("faults",
            fmt::format("leave no route from {} to {} at {}", scenario.topology.device(from).name,
                        scenario.topology.device(to).name, kPicoseconds.format(fault->at.count())));
}

void plan_paths(Section& root, Scenario& scenario, const Notices& notices) {
  if (scenario.has_outages())
    root.section("router").ignore("reroute",
                                  "routers keep their tables, and notice tells the sources");
  if (scenario.nic_spec.reliable()) {
    add_takeovers(scenario, notices);
  } else if (!scenario.host_failures.empty() && !scenario.topology.spares.empty() &&
             !scenario.traffic.flows.empty()) {
    root.section("nic").warn(
        "recovery", "is none, so no sender knows what a spare should take over; try preset rtp");
  }
  if (!scenario.host_failures.empty() && !scenario.topology.spares.empty() &&
      !scenario.traffic.workload.jobs.empty())
    root.warn("faults", "fail an NPU; its spare takes over flows, and never a rank of a job");
  install_paths(scenario, notices);
}

Notices read_notices(Section& router, const Scenario& scenario) {
  const Notices notices{
      static_cast<Notices::Kind>(router.option("notice", 0, {"direct", "hop-by-hop", "none"})),
      router.time("notice_time", std::chrono::microseconds(2), std::chrono::seconds(1)),
      scenario.router_spec.latency};
  for (const char* key : {"notice", "notice_time"}) {
    if (!scenario.has_outages()) {
      router.ignore(key, "no link goes down");
    } else if (!scenario.path_policy) {
      router.ignore(key, "with switches in the fabric, reroute makes new tables");
    }
  }
  return notices;
}

}  // namespace

void read_strategy(Section& root, Scenario& scenario, bool expects_faults) {
  Section& router = root.section("router");
  Topology& topology = scenario.topology;
  const auto strategy =
      static_cast<Strategy>(router.option("routing", 0, {"shortest", "detour", "borrow"}));
  const bool is_shortest = strategy == Strategy::shortest;
  if (!topology.has(Role::router)) return;
  if (topology.has(Role::switch_)) {
    if (!is_shortest)
      router.refuse("routing", "should be shortest: a switch cannot follow a source route");
    return;
  }
  const bool is_fifo = router.peek("queueing") == "fifo";
  const bool has_one_lane =
      router.has("virtual_lanes") && router.count("virtual_lanes", kRequired, {1, kMaxLanes}) == 1;
  if (is_fifo && !is_shortest && !has_one_lane) {
    router.refuse("queueing",
                  "cannot be fifo where packets change lanes: one lane would hold up the other");
  }
  if (!is_shortest) scenario.nic_spec.spray = "oblivious";
  const bool can_pair = !is_fifo && !has_one_lane;
  const bool sprays = root.section("nic").peek("spray").value_or(scenario.nic_spec.spray) != "none";
  if (!is_shortest && !sprays) {
    router.warn(
        "routing",
        "gives many paths, but with nic.spray none each flow keeps to one, which may be a detour");
  }
  const bool leaves_tables = !is_shortest || (sprays && can_pair && topology.paths);
  if (!leaves_tables && !topology.tables_fall && !scenario.has_outages() && !expects_faults) return;

  scenario.path_policy = {strategy, !leaves_tables, router.where("routing")};
  scenario.nic_spec.paired_lanes = can_pair;
  if (!topology.routing) assign_levels_by_depth(topology);
  if (!can_pair) {
    router.warn(has_one_lane ? "virtual_lanes" : "queueing",
                "leaves detours one lane, on which they can deadlock; weft inspect shows whether "
                "these can");
  }
}

void read_routing(Section& root, Scenario& scenario) {
  std::vector<Control> controls;
  for (const SwitchRole& switches : switch_roles_of(root, scenario)) {
    const Control control = read_control(switches, scenario);
    if (!switches.present) continue;
    if (!controls.empty() && scenario.has_outages() && control.delay != controls.front().delay) {
      switches.section.refuse(
          "reroute", "should equal switch.reroute: old and new routes together could loop");
    }
    controls.push_back(control);
    if (control.is_central) scenario.centrally_routed.push_back(control.role);
  }
  if (!scenario.centrally_routed.empty()) scenario.routes = scenario.tables_without({});

  const Notices notices = read_notices(root.section("router"), scenario);
  if (scenario.path_policy) {
    plan_paths(root, scenario, notices);
  } else if (scenario.has_outages()) {
    reroute_tables(scenario, controls.empty() ? std::nullopt : controls.front().delay);
  }
  warn_of_hosts_cut_off(root, scenario);
}

}  // namespace weft
