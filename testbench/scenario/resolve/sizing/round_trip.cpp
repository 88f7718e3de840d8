#include <algorithm>
#include <set>

#include "plan/idle_path.hpp"
#include "resolve/sizing/stage.hpp"
#include "routing/routing.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

constexpr int kPacketsAtTheEnds = 8;
constexpr int kPacketsAtAHop = 2;

/// Those of the router that `trace_path` starts at.
std::vector<SourceRoute> routes_between(const SizedFabric& plan, int from, int to) {
  const std::vector<int>& ports = plan.routes[from].to(plan.topology.address(to)).ports;
  if (ports.empty()) return {SourceRoute()};
  return routes_from(plan, plan.topology.device(from).ports[ports.front()].device, to);
}

/// Calls `visit(first step, host, route)` for the source routes that a fault brings.
void for_each_new_route(const SizedFabric& plan, auto visit) {
  const Topology& topology = plan.topology;
  for (const auto& [router, changes] : plan.route_changes) {
    std::set<std::pair<int, std::uint64_t>> seen;
    for (const RouteChange& change : changes) {
      if (!change.path || !seen.emplace(change.destination, change.path->route.bits()).second)
        continue;
      const Topology::Neighbour& host = topology.device(router).ports[change.path->input];
      const int to = topology.host_at(change.destination);
      for_each_outcome(change.path->route,
                       [&](SourceRoute route) { visit(Step{host.device, host.port}, to, route); });
    }
  }
}

}  // namespace

RoundTrip longest_round_trip(const SizedFabric& plan, int network) {
  const NicSpec& nic = plan.nic_spec_on(network);
  RoundTrip longest{network};
  const auto consider_path = [&](int from, int to, const std::optional<std::vector<Step>>& path) {
    if (!path) return;
    const Time time = idle_time(plan, *path, nic.largest_packet()) +
                      idle_time(plan, *path, wire_length(0, nic.overhead));
    const bool uses_one_port = Sprayers::get(plan.nic_spec_at(from, network).spray).keeps_order();
    std::int64_t bytes = 0;
    for (const int port : plan.routes[from].to(plan.topology.address(to)).ports) {
      const std::int64_t own = plan.topology.link_at(from, port).rate.bytes_in(time);
      bytes = uses_one_port ? std::max(bytes, own) : bytes + own;
    }
    longest = {network, std::max(longest.time, time), std::max(longest.bytes, bytes),
               std::max(longest.hops, static_cast<int>(path->size()) - 1)};
  };
  const auto consider = [&](int from, int to) {
    if (plan.network_between(from, to) != network) return;
    for (const SourceRoute route : routes_between(plan, from, to))
      consider_path(from, to, trace_path(plan.topology, plan.routes, from, to, route));
  };
  plan.traffic.for_each_demand([&](const Demand& demand) { consider(demand.from, demand.to); });
  if (longest.time == Time{} && !plan.traffic.open_loop) consider(0, plan.topology.workers() - 1);
  if (const std::optional<OpenLoop>& loop = plan.traffic.open_loop) {
    for (const int from : loop->senders) consider(from, loop->receivers.front());
    for (const int to : loop->receivers) consider(loop->senders.back(), to);
  }
  if (longest.time == Time{} && plan.topology.networks.size() > 1) {
    const std::vector<int>& hosts = plan.nics_on(network).front().devices;
    for (const int to : hosts) consider(hosts.front(), to);
  }
  for_each_new_route(plan, [&](Step first, int to, SourceRoute route) {
    if (plan.topology.network_at(first.device, first.port) == network)
      consider_path(first.device, to, trace_path(plan.topology, plan.routes, first, to, route));
  });
  const std::int64_t packets = kPacketsAtTheEnds + kPacketsAtAHop * longest.hops;
  longest.loaded_bytes = std::max(longest.bytes, packets * nic.largest_packet());
  return longest;
}

}  // namespace weft
