#include "resolve/routing/path_installer.hpp"

#include <algorithm>

#include "resolve/routing/host_routes.hpp"

namespace weft {
namespace {

/// By router: the hosts that its own send data or control packets to, in rising order.
std::map<int, std::vector<int>> peers_of(const Routing& plan) {
  const Topology& topology = plan.topology;
  std::map<int, std::vector<int>> peers;
  const auto add = [&](int from, const std::vector<int>& hosts) {
    for (const int router : routers_of(topology, from))
      peers[router].insert(peers[router].end(), hosts.begin(), hosts.end());
  };
  plan.traffic.for_each_demand([&](const Demand& demand) {
    add(demand.from, {demand.to});
    add(demand.to, {demand.from});
  });
  if (const std::optional<OpenLoop>& loop = plan.traffic.open_loop) {
    for (const int from : loop->senders) add(from, loop->receivers);
  }
  for (auto& [router, hosts] : peers) {
    std::ranges::sort(hosts, {}, [&](int host) { return topology.address(host); });
    hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
  }
  return peers;
}

/// Writes source routes into the routers' tables, at the start and after each fault.
class Installer {
 public:
  explicit Installer(Routing& plan)
      : plan_(plan),
        topology_(plan.topology),
        planner_(plan.planner()),
        peers_(peers_of(plan)),
        host_routes_(plan) {}

  void install() {
    plan_.paths.resize(topology_.devices().size());
    for (const auto& [router, hosts] : peers_) {
      for_each_plan(router, hosts, {}, [&, router = router](int host, const Fresh& fresh) {
        if (fresh.is_repeat) return;
        const int address = topology_.address(host);
        PathTable& table = plan_.paths[router];
        fresh.plan.serves_segment ? table.set_segment(segment_of(address), fresh.paths)
                                  : table.set(address, fresh.paths);
        point_nics(router, address, fresh.plan);
      });
    }
  }

  void replan(Fault& fault, const std::vector<Time>& delays, const DownLinks& down) {
    std::map<std::pair<int, int>, Onward> onwards;  // by router and host
    for (const auto& [router, hosts] : peers_) {
      const bool hears = delays[router] != kNever;
      bool resends = false;
      std::vector<RouteChange> changes;
      for_each_plan(router, hosts, down, [&, router = router](int host, const Fresh& fresh) {
        Onward& onward = onwards[{router, host}];
        onward.reaches = !fresh.plan.paths.empty();
        onward.has_lost = hears &&
                          plan_.nic_spec_at(host, topology_.networks_of(host).front()).reliable() &&
                          is_hit(router, host, fault);
        // With no way left the old paths stay, and their packets are lost.
        if (!hears || !onward.reaches) return;
        resends |= onward.has_lost;
        add_changes(router, topology_.address(host), fresh.paths, changes);
      });
      if (!hears) continue;
      const Time heard = fault.at + delays[router];
      const Time told = changes.empty() ? heard : write(router, heard, changes);
      for (const int host : hosts) onwards[{router, host}].told = told;
      if (changes.empty() && !resends) continue;
      fault.told = fault.sources++ == 0 ? told : std::max(fault.told, told);
    }
    host_routes_.follow(fault, down,
                        [&](int router, int host) { return onwards.at({router, host}); });
  }

 private:
  struct Fresh {
    PathPlanner::Plan plan;
    PathTable::Paths paths;
    bool is_repeat = false;  // of the plan for another host of the segment
  };

  void for_each_plan(int router, const std::vector<int>& hosts, const DownLinks& down,
                     auto visit) const {
    Fresh fresh;
    int segment = -1;
    std::vector<int> last_routers;
    for (const int host : hosts) {
      const int own = segment_of(topology_.address(host));
      fresh.is_repeat = std::exchange(segment, own) == own && fresh.plan.serves_segment;
      const std::vector<int> routers = routers_of(topology_, host);
      const bool is_beside_last = std::exchange(last_routers, routers) == routers;
      if (!fresh.is_repeat && !(is_beside_last && fresh.plan.serves_router)) {
        fresh.plan = planner_.plan(router, host, down);
        fresh.paths = std::make_shared<const PathSet>(planner_.assign(router, fresh.plan.paths));
      }
      visit(host, fresh);
    }
  }

  /// A host with links to other devices too keeps the choice that its table makes among them.
  void point_nics(int router, int address, const PathPlanner::Plan& plan) {
    int last = -1;
    for (const Topology::Neighbour& far : topology_.device(router).ports) {
      if (far.device >= topology_.hosts() || std::exchange(last, far.device) == far.device)
        continue;
      const auto& links = topology_.device(far.device).ports;
      if (std::ranges::count(links, router, &Topology::Neighbour::device) != std::ssize(links))
        continue;
      const Route route{planner_.ports_for(far.device, router, plan.paths)};
      RouteTable& table = plan_.routes[far.device];
      if (route.ports.empty() || route == table.to(address)) continue;
      plan.serves_segment ? table.set_segment(segment_of(address), route)
                          : table.set(address, route);
    }
  }

  const PathSet& installed(int router, int address) const {
    const auto known = changed_.find({router, address});
    return known != changed_.end() ? *known->second : *plan_.paths[router].to(address);
  }

  /// Whether a path that is installed crosses a link that has just gone down.
  bool is_hit(int router, int host, const Fault& fault) const {
    bool crosses = false;
    const auto look = [&](int link) {
      crosses |= std::ranges::binary_search(fault.links, link) &&
                 topology_.links()[link].spec.is_down(fault.at);
    };
    for (const SourceRoute path : installed(router, topology_.address(host)).routes)
      for_each_outcome(path,
                       [&](SourceRoute route) { planner_.walk(router, host, route, {}, look); });
    return crosses;
  }

  void add_changes(int router, int address, const PathTable::Paths& paths,
                   std::vector<RouteChange>& changes) {
    const PathSet& before = installed(router, address);
    const std::size_t earlier = changes.size();
    const std::vector<Topology::Neighbour>& ports = topology_.device(router).ports;
    for (int input = 0; input < std::ssize(ports); ++input) {
      for (int way = 0; way < kPathWays && ports[input].device < topology_.hosts(); ++way) {
        const SourceRoute route = paths->route(input, way);
        if (route != before.route(input, way))
          changes.push_back({.destination = address, .path = {{input, way, route}}});
      }
    }
    if (changes.size() != earlier) changed_[{router, address}] = paths;
  }

  /// The register bus takes one a cycle. Returns the time of the last.
  Time write(int router, Time from, std::vector<RouteChange>& changes) {
    std::vector<RouteChange>& all = plan_.route_changes[router];
    for (RouteChange& change : changes) {
      change.at = all.empty()
                      ? from
                      : std::max(from, all.back().at + plan_.switch_spec_at(router).clock.period());
      all.push_back(change);
    }
    return all.back().at;
  }

  Routing& plan_;
  const Topology& topology_;
  PathPlanner planner_;
  std::map<int, std::vector<int>> peers_;
  HostRoutes host_routes_;
  std::map<std::pair<int, int>, PathTable::Paths> changed_;  // by router and address
};

}  // namespace

std::map<Time, std::vector<int>> flips_of(const Topology& topology) {
  std::map<Time, std::vector<int>> flips;
  for (int link = 0; link < std::ssize(topology.links()); ++link) {
    for (const Outage& outage : topology.links()[link].spec.outages) {
      for (const Time at : {outage.from, outage.to}) flips[at].push_back(link);
    }
  }
  flips.erase(kNever);
  return flips;
}

void install_paths(Routing& plan, const Notices& notices) {
  Installer installer(plan);
  installer.install();
  for (const auto& [at, links] : flips_of(plan.topology)) {
    const DownLinks down = links_down_at(plan.topology, at);
    Fault fault{.at = at, .links = links, .is_heard = notices.kind != Notices::Kind::none};
    installer.replan(fault, notices.delays(plan.topology, links, down), down);
    for (const HostFailure& failure : plan.host_failures) {
      if (failure.at != at || !failure.taken_over) continue;
      fault.told = std::max(fault.told == kNever ? at : fault.told, *failure.taken_over);
    }
    plan.note_fault(std::move(fault));
  }
}

}  // namespace weft
