#include "inspect/deadlock_verdict.hpp"

#include <algorithm>
#include <set>

#include "inspect/dependencies.hpp"
#include "resolve/routing/path_installer.hpp"

namespace weft {
namespace {

using Entries = std::vector<Dependencies::Entry>;

/// The switches and routers that have a host.
std::set<int> edges_of(const Topology& topology) {
  std::set<int> edges;
  for (int host = 0; host < topology.hosts(); ++host) {
    for (const int device : routers_of(topology, host)) edges.insert(device);
  }
  return edges;
}

void append(const PathPlanner::Plan& plan, int router, Entries& entries) {
  for (const PathPlanner::Planned& path : plan.paths)
    entries.push_back({router, path.route.is_detour() ? SourceRoute() : path.route});
}

void add_table_routes(const Topology& topology, Dependencies& graph) {
  Entries entries;
  for (const int edge : edges_of(topology)) entries.push_back({edge, SourceRoute()});
  for (const std::vector<int>& hosts : topology.hosts_by_segment()) {
    graph.begin_segment(hosts.front(), entries);
    for (const int host : hosts) graph.add(host, {});
  }
}

void add_source_routes(const Plan& plan, const DownLinks& down, Dependencies& graph) {
  const PathPlanner planner = plan.planner();
  const std::set<int> edges = edges_of(plan.topology);
  for (const std::vector<int>& hosts : plan.topology.hosts_by_segment()) {
    Entries entries;
    std::vector<int> near;
    for (const int router : edges) {
      const PathPlanner::Plan plan = planner.plan(router, hosts.front(), down);
      plan.serves_segment ? append(plan, router, entries) : near.push_back(router);
    }
    graph.begin_segment(hosts.front(), entries);
    for (const int host : hosts) {
      entries.clear();
      for (const int router : near) append(planner.plan(router, host, down), router, entries);
      graph.add(host, entries);
    }
  }
}

std::vector<BufferId> cycle_in_tables(const Plan& plan, const std::vector<RouteTable>& tables) {
  Dependencies graph(plan, tables);
  add_table_routes(plan.topology, graph);
  return graph.cycle();
}

void tally(int link, std::vector<BufferId> cycle, bool cuts_off, FaultSurvey& survey) {
  ++survey.faults;
  survey.with_hosts_cut_off += cuts_off ? 1 : 0;
  if (cycle.empty() || survey.with_cycle++ > 0) return;
  survey.first_link = link;
  survey.first_cycle = std::move(cycle);
}

/// Only the pairs that use a link are planned again for its fault.
FaultSurvey survey_source_routes(const Plan& plan) {
  const Topology& topology = plan.topology;
  const PathPlanner planner = plan.planner();
  std::vector<std::vector<std::pair<int, int>>> users(topology.links().size());  // host and router
  for (int host = 0; host < topology.hosts(); ++host) {
    for (const int router : edges_of(topology)) {
      for (const PathPlanner::Planned& path : planner.plan(router, host).paths) {
        for_each_outcome(path.route, [&](SourceRoute route) {
          planner.walk(router, host, route, {}, [&](int link) {
            if (users[link].empty() || users[link].back() != std::pair(host, router))
              users[link].emplace_back(host, router);
          });
        });
      }
    }
  }
  Dependencies healthy(plan, plan.routes);
  add_source_routes(plan, {}, healthy);
  healthy.begin_segment(0, {});

  FaultSurvey survey;
  for (int link = 0; link < std::ssize(users); ++link) {
    if (!topology.joins_switches(topology.links()[link])) continue;
    Dependencies graph = healthy;
    bool cuts_off = false;
    for (const auto& [host, router] : users[link]) {
      Entries entries;
      append(planner.plan(router, host, {link}), router, entries);
      cuts_off |= entries.empty();
      graph.add(host, entries);
    }
    tally(link, graph.cycle(), cuts_off, survey);
  }
  return survey;
}

bool cuts_hosts_off(const Plan& plan, int link) {
  const Topology& topology = plan.topology;
  const std::vector<RouteTable> tables = shortest_paths(topology, {link});
  for (const int edge : edges_of(topology)) {
    for (int host = 0; host < topology.hosts(); ++host) {
      const int address = topology.address(host);
      if (tables[edge].to(address).ports.empty() && !plan.routes[edge].to(address).ports.empty())
        return true;
    }
  }
  return false;
}

}  // namespace

std::vector<BufferId> dependency_cycle(const Plan& plan) {
  std::set<DownLinks> states{{}};
  for (const auto& [at, links] : flips_of(plan.topology))
    states.insert(links_down_at(plan.topology, at));

  // Old source routes and new ones are in the fabric together. New tables replace the old at once.
  if (plan.path_policy) {
    Dependencies graph(plan, plan.routes);
    for (const DownLinks& down : states) add_source_routes(plan, down, graph);
    return graph.cycle();
  }
  for (const DownLinks& down : states) {
    if (!down.empty() && plan.route_changes.empty()) continue;
    std::vector<BufferId> cycle = down.empty()
                                      ? cycle_in_tables(plan, plan.routes)
                                      : cycle_in_tables(plan, plan.balanced_tables_without(down));
    if (!cycle.empty()) return cycle;
  }
  return {};
}

FaultSurvey survey_link_faults(const Plan& plan) {
  if (plan.path_policy) return survey_source_routes(plan);
  const Topology& topology = plan.topology;
  FaultSurvey survey;
  for (int link = 0; link < std::ssize(topology.links()); ++link) {
    if (!topology.joins_switches(topology.links()[link])) continue;
    tally(link, cycle_in_tables(plan, plan.balanced_tables_without({link})),
          cuts_hosts_off(plan, link), survey);
  }
  return survey;
}

}  // namespace weft
