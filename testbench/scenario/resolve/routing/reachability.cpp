#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "resolve/routing/stage.hpp"
#include "routing/routing.hpp"

namespace weft {
namespace {

void refuse_unreachable(const Routing& plan, int from, int to, const Location& where) {
  if (trace_path(plan.topology, plan.routes, from, to)) return;
  throw InputError(where,
                   fmt::format("no path leads from {} to {}; hosts do not relay, so join "
                               "them by a link, switches or routers",
                               plan.topology.device(from).name, plan.topology.device(to).name));
}

}  // namespace

void check_reachable(Section& root, const Routing& plan) {
  const Topology& topology = plan.topology;
  // A table keeps its route where no other is left.
  const DownLinks& unusable = plan.traffic.unusable_links;
  const auto left =
      unusable.empty() ? std::vector<RouteTable>() : shortest_paths(topology, unusable);
  plan.traffic.for_each_demand([&](const Demand& demand) {
    if (!left.empty() && !trace_path(topology, left, demand.from, demand.to))
      throw InputError(demand.where, "the failed links leave no path for this flow");
    refuse_unreachable(plan, demand.from, demand.to, demand.where);
  });
  const std::optional<OpenLoop>& loop = plan.traffic.open_loop;
  // A kind of topology that makes its own tables joins all its hosts.
  if (!loop || plan.topology.routing) return;
  // Senders on the same lone switch reach the same hosts.
  std::set<int> tried;
  for (const int from : loop->senders) {
    const auto& ports = plan.topology.device(from).ports;
    const bool has_one_neighbour =
        std::ranges::all_of(ports, [](const auto& far) { return far.number == 0; });
    if (has_one_neighbour && ports.front().device >= plan.topology.hosts() &&
        !tried.insert(ports.front().device).second) {
      continue;
    }
    for (const int to : loop->receivers) {
      if (from != to || loop->includes_self) {
        refuse_unreachable(plan, from, to, root.where("traffic"));
      }
    }
  }
}

}  // namespace weft
