#include "routing/routing.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <limits>
#include <map>
#include <set>

namespace weft {
namespace {

/// Of a path: its cost, and below that its number of links.
using Distance = std::int64_t;
constexpr Distance kUnreached = std::numeric_limits<Distance>::max();

Distance length_of(const Topology::Link& link) { return Distance{link.cost} * kMaxDevices + 1; }

/// The links that are up, as a graph for shortest paths.
class SwitchGraph {
 public:
  /// Edges run against the traffic, and never into a host, so that no path passes through one.
  SwitchGraph(const Topology& topology, const DownLinks& down) : graph_(topology.devices().size()) {
    for (int number = 0; number < std::ssize(topology.links()); ++number) {
      if (std::ranges::binary_search(down, number)) continue;
      const Topology::Link& link = topology.links()[number];
      if (link.other >= topology.hosts()) add_edge(link.one, link.other, length_of(link), graph_);
      if (link.one >= topology.hosts()) add_edge(link.other, link.one, length_of(link), graph_);
      has_costs_ |= link.cost != topology.links().front().cost;
    }
    usual_ = topology.links().empty() ? 0 : length_of(topology.links().front());
  }

  bool has_costs() const { return has_costs_; }

  /// For each switch or router that can reach the host; `kUnreached` for every other device.
  std::vector<Distance> distances_to(int host) const {
    std::vector<Distance> distances(num_vertices(graph_));
    if (has_costs_) {
      dijkstra_shortest_paths_no_color_map(graph_, host, boost::distance_map(distances.data()));
    } else {  // in a large fabric, this is several times as fast
      std::vector<boost::default_color_type> colours(num_vertices(graph_), boost::white_color);
      boost::queue<Graph::vertex_descriptor> queue;
      breadth_first_visit(
          graph_, host, queue,
          boost::make_bfs_visitor(boost::record_distances(distances.data(), boost::on_tree_edge())),
          colours.data());
      for (Distance& links : distances) links = links == 0 ? kUnreached : links * usual_;
    }
    distances[host] = kUnreached;
    return distances;
  }

 private:
  using Graph =
      boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                            boost::property<boost::edge_weight_t, Distance>>;

  Graph graph_;
  Distance usual_;
  bool has_costs_ = false;
};

struct Port {
  int number;
  Topology::Neighbour far;
  Distance length;
};
using Ports = std::vector<Port>;

/// By device: the ports whose links are up.
std::vector<Ports> live_ports(const Topology& topology, const DownLinks& down) {
  std::vector<Ports> live(topology.devices().size());
  for (int device = 0; device < std::ssize(live); ++device) {
    for (int port = 0; port < std::ssize(topology.device(device).ports); ++port) {
      const Topology::Neighbour& far = topology.device(device).ports[port];
      if (!std::ranges::binary_search(down, far.link))
        live[device].push_back({port, far, length_of(topology.links()[far.link])});
    }
  }
  return live;
}

Route towards_nearest(const Ports& ports, const std::vector<Distance>& distances) {
  Route route;
  Distance least = kUnreached;
  for (const auto& [port, far, length] : ports) {
    if (distances[far.device] == kUnreached) continue;
    const Distance distance = distances[far.device] + length;
    if (distance > least) continue;
    if (distance != least) route.ports.clear();
    least = distance;
    route.ports.push_back(port);
  }
  return route;
}

/// By device, the length of the link to it.
using Neighbours = std::map<int, Distance>;

/// Hosts with the same neighbours look alike from anywhere else, so one search serves them all.
std::map<Neighbours, std::vector<int>> hosts_by_neighbours(const Topology& topology,
                                                           const std::vector<Ports>& live) {
  std::map<Neighbours, std::vector<int>> groups;
  for (int host = 0; host < topology.hosts(); ++host) {
    Neighbours neighbours;
    for (const Port& port : live[host]) neighbours.emplace(port.far.device, port.length);
    groups[neighbours].push_back(host);
  }
  return groups;
}

/// A message keeps to one NIC, so of several networks that lead there a host takes the fastest.
Route on_one_network(const Topology& topology, int device, Route route) {
  if (topology.networks.size() == 1 || device >= topology.hosts()) return route;
  std::vector<std::uint64_t> rates(topology.networks.size());
  for (const int port : route.ports)
    rates[topology.network_at(device, port)] +=
        topology.link_at(device, port).rate.bits_per_second();
  const auto fastest = std::ranges::max_element(rates) - rates.begin();
  std::erase_if(route.ports,
                [&](int port) { return topology.network_at(device, port) != fastest; });
  return route;
}

bool has_no_choice(const Topology& topology, int device) {
  return device < topology.hosts() && topology.device(device).ports.size() == 1;
}

/// The hosts of one leaf, or of no switch if their links are down.
struct HostGroup {
  Neighbours neighbours;
  std::vector<int> hosts;
};
using Pod = std::vector<HostGroup>;

/// Where each host has one link and all links cost the same, leaves under the same switches look
/// alike from further off, so one search serves such a pod. Otherwise each group is a pod.
std::vector<Pod> pods_of(const Topology& topology, const std::vector<Ports>& live, bool has_costs) {
  bool joins_leaves = !has_costs;
  for (int host = 0; host < topology.hosts(); ++host) joins_leaves &= has_no_choice(topology, host);

  std::vector<Pod> pods;
  std::map<std::set<int>, std::size_t> by_switches_above;
  for (auto& [neighbours, hosts] : hosts_by_neighbours(topology, live)) {
    std::set<int> above;
    if (joins_leaves && !neighbours.empty()) {
      for (const Port& port : live[neighbours.begin()->first]) {
        if (port.far.device >= topology.hosts()) above.insert(port.far.device);
      }
    }
    const std::size_t pod = above.empty()
                                ? pods.size()
                                : by_switches_above.try_emplace(above, pods.size()).first->second;
    if (pod == pods.size()) pods.emplace_back();
    pods[pod].push_back({neighbours, std::move(hosts)});
  }
  return pods;
}

std::vector<int> addresses_of(const Topology& topology, std::span<const HostGroup> groups) {
  std::vector<int> addresses;
  for (const HostGroup& group : groups) {
    for (const int host : group.hosts) addresses.push_back(topology.address(host));
  }
  return addresses;
}

/// By neighbour: its ports that lead to the device which has these.
std::map<int, Route> routes_into(const Ports& ports) {
  std::map<int, Route> routes;
  for (const Port& port : ports) routes[port.far.device].ports.push_back(port.far.port);
  return routes;
}

/// Given that all its hosts are routed as those of its first leaf, puts right what differs.
void route_within(const Pod& pod, const Topology& topology, const std::vector<Ports>& live,
                  std::vector<RouteTable>& tables) {
  const auto leaf_of = [](const HostGroup& group) { return group.neighbours.begin()->first; };
  Route up;
  for (const Port& port : live[leaf_of(pod.front())]) {
    if (port.far.device >= topology.hosts()) up.ports.push_back(port.number);
  }
  tables[leaf_of(pod.front())].set(addresses_of(topology, pod), up);
  for (const HostGroup& group : pod) {
    const std::vector<int> addresses = addresses_of(topology, {&group, 1});
    for (const auto& [device, down] : routes_into(live[leaf_of(group)])) {
      if (device >= topology.hosts()) tables[device].set(addresses, down);
    }
  }
}

}  // namespace

DownLinks links_down_at(const Topology& topology, Time time) {
  DownLinks down;
  for (int link = 0; link < std::ssize(topology.links()); ++link) {
    if (topology.links()[link].spec.is_down(time)) down.push_back(link);
  }
  return down;
}

std::optional<BufferOrder> BufferOrder::after(const Topology& topology, int device,
                                              int port) const {
  BufferOrder next{topology.links()[topology.device(device).ports[port].link].dimension,
                   topology.level_at(device, port)};
  if (next.dimension == dimension) next.falls = falls + (next.level <= level ? 1 : 0);
  if (next.dimension < dimension || next.falls > 1) return std::nullopt;
  return next;
}

std::vector<int> ports_up(const Topology& topology, int device, const Route& route,
                          const DownLinks& down) {
  std::vector<int> ports = route.ports;
  std::erase_if(ports, [&](int port) {
    return std::ranges::binary_search(down, topology.device(device).ports[port].link);
  });
  return ports;
}

std::vector<RouteTable> shortest_paths(const Topology& topology, const DownLinks& down) {
  const int devices = static_cast<int>(topology.devices().size());
  std::vector<RouteTable> tables(devices);
  const SwitchGraph graph(topology, down);
  const std::vector<Ports> live = live_ports(topology, down);
  for (const Pod& pod : pods_of(topology, live, graph.has_costs())) {
    const std::vector<Distance> distances = graph.distances_to(pod.front().hosts.front());
    const std::vector<int> addresses = addresses_of(topology, pod);
    for (int device = 0; device < devices; ++device) {
      if (has_no_choice(topology, device) || pod.front().neighbours.contains(device)) continue;
      tables[device].set(
          addresses, on_one_network(topology, device, towards_nearest(live[device], distances)));
    }
    if (pod.size() > 1) route_within(pod, topology, live, tables);
    for (const HostGroup& group : pod) {
      for (const int host : group.hosts) {
        for (const auto& [device, route] : routes_into(live[host]))
          tables[device].set(topology.address(host), on_one_network(topology, device, route));
      }
    }
  }
  RouteTable by_only_port;
  by_only_port.set_all(topology.addresses(), {.ports = {0}});
  for (int host = 0; host < topology.hosts(); ++host) {
    if (has_no_choice(topology, host)) tables[host] = by_only_port;
  }
  return tables;
}

std::vector<RouteTable> routes_without(const Topology& topology,
                                       const std::vector<RouteTable>& healthy,
                                       const DownLinks& down) {
  std::vector<RouteTable> tables = shortest_paths(topology, down);
  std::copy_n(healthy.begin(), topology.hosts(), tables.begin());
  for (int device = topology.hosts(); device < std::ssize(tables); ++device) {
    for (int host = 0; host < topology.hosts(); ++host) {
      const int address = topology.address(host);
      const Route& usual = healthy[device].to(address);
      const std::vector<int>& ports = tables[device].to(address).ports;
      if (ports.empty() || ports == usual.ports) tables[device].set(address, usual);
    }
  }
  return tables;
}

int network_between(const Topology& topology, const std::vector<RouteTable>& tables, int from,
                    int to) {
  if (topology.networks.size() == 1) return kMainNetwork;
  const std::vector<int>& ports = tables[from].to(topology.address(to)).ports;
  return ports.empty() ? topology.networks_of(from).front()
                       : topology.network_at(from, ports.front());
}

std::optional<std::vector<Step>> trace_path(const Topology& topology,
                                            const std::vector<RouteTable>& tables, int from, int to,
                                            SourceRoute route) {
  const std::vector<int>& ports = tables[from].to(topology.address(to)).ports;
  if (ports.empty()) return std::nullopt;
  return trace_path(topology, tables, Step{from, ports.front()}, to, route);
}

std::optional<std::vector<Step>> trace_path(const Topology& topology,
                                            const std::vector<RouteTable>& tables, Step first,
                                            int to, SourceRoute route) {
  std::vector<Step> path{first};
  for (;; route = route.after_hop()) {
    const int device = topology.device(path.back().device).ports[path.back().port].device;
    if (device < topology.hosts()) return device == to ? std::optional(path) : std::nullopt;
    std::optional<int> output;
    for_each_output(topology, tables, device, to, route,
                    [&](int port) { output = output.value_or(port); });
    if (!output) return std::nullopt;
    path.push_back({device, *output});
  }
}

}  // namespace weft
