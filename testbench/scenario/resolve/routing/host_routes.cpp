#include "resolve/routing/host_routes.hpp"

#include <algorithm>
#include <set>

namespace weft {
namespace {

Time after(Time at, Time delay) { return at == kNever ? kNever : at + delay; }

}  // namespace

void HostRoutes::follow(Fault& fault, const DownLinks& down, const Ask& ask) {
  const auto cut_off = [&](int from, int to) {
    if (fault.pairs_cut_off++ == 0) fault.first_cut_off = {from, to};
  };
  std::set<std::pair<int, int>> pairs;  // with those that only carry replies
  std::set<std::pair<int, int>> needed;
  plan_.traffic.for_each_demand([&](const Demand& demand) {
    pairs.insert({{demand.from, demand.to}, {demand.to, demand.from}});
    if (demand.lasts) needed.emplace(demand.from, demand.to);
  });
  for (const auto& [from, to] : pairs) {
    if (!follow_pair(from, to, fault, down, ask) && needed.contains({from, to})) cut_off(from, to);
  }
  const std::optional<OpenLoop>& loop = plan_.traffic.open_loop;
  if (!loop) return;
  for (const int from : loop->senders) {
    for (const int to : loop->receivers) {
      if (from != to && !follow_pair(from, to, fault, down, ask)) cut_off(from, to);
    }
  }
}

bool HostRoutes::follow_pair(int from, int to, const Fault& fault, const DownLinks& down,
                             const Ask& ask) {
  const Topology& topology = plan_.topology;
  const int address = topology.address(to);
  const Route& usual = plan_.routes[from].to(address);
  const auto latest = latest_.find({from, to});
  const Route& before = latest != latest_.end() ? latest->second.route : usual;

  RouteChange change{.at = fault.at, .destination = address};
  Route others;
  const std::vector<Topology::Neighbour>& ports = topology.device(from).ports;
  std::vector<Time> told(ports.size());
  for (int port = 0; port < std::ssize(ports); ++port) {
    // A message keeps to its NIC.
    if (topology.network_at(from, port) != plan_.network_between(from, to)) continue;
    const Topology::Neighbour& far = ports[port];
    const bool is_up = !std::ranges::binary_search(down, far.link);
    const Onward onward = far.device >= topology.hosts()
                              ? ask(far.device, to)
                              : Onward{.reaches = far.device == to, .told = fault.at};
    if (is_up && onward.reaches)
      (std::ranges::count(usual.ports, port) != 0 ? change.route : others).ports.push_back(port);
    told[port] = after(onward.told, topology.link_at(from, port).delay);

    const bool has_lost = onward.has_lost || (plan_.path_policy && !is_up);
    if (has_lost && std::ranges::count(before.ports, port) != 0 && told[port] != kNever) {
      change.resend = plan_.nic_spec_between(from, to).reliable();
      change.at = std::max(change.at, told[port]);
    }
  }
  if (change.route.ports.empty()) change.route = others;
  if (change.route.ports.empty()) return false;

  std::vector<int> moved;
  std::ranges::set_symmetric_difference(before.ports, change.route.ports, back_inserter(moved));
  for (const int port : moved) change.at = std::max(change.at, told[port]);
  if ((moved.empty() && !change.resend) || change.at == kNever) return true;
  if (latest != latest_.end()) change.at = std::max(change.at, latest->second.at);
  plan_.nic_changes[from].push_back(change);
  latest_[{from, to}] = change;
  return true;
}

}  // namespace weft
