#include "routing/switch_tree.hpp"

#include <algorithm>
#include <unordered_map>

#include "routing/routing.hpp"

namespace weft {
namespace {

/// The links from the root to each device that is no further than `most`. Hosts relay nothing.
std::unordered_map<int, int> distances_from(const Topology& topology, int root, int most) {
  std::unordered_map<int, int> distances{{root, 0}};
  std::vector<int> reached{root};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const int distance = distances[reached[at]];
    if (distance == most || reached[at] < topology.hosts()) continue;
    for (const Topology::Neighbour& far : topology.device(reached[at]).ports) {
      if (distances.emplace(far.device, distance + 1).second) reached.push_back(far.device);
    }
  }
  return distances;
}

/// Which of a device's links to the same neighbour a port is.
int link_number(const Topology& topology, int device, int port) {
  const std::vector<Topology::Neighbour>& ports = topology.device(device).ports;
  return static_cast<int>(std::count_if(ports.begin(), ports.begin() + port, [&](const auto& far) {
    return far.device == ports[port].device;
  }));
}

}  // namespace

std::vector<int> SwitchTree::Node::ports() const {
  std::vector<int> all = down;
  if (up != kNoPort) all.insert(std::ranges::lower_bound(all, up), up);
  return all;
}

std::map<int, int> SwitchTree::ports_towards(const Topology& topology, int host) const {
  std::map<int, int> towards;
  for (int device = host; device != root;) {
    const Topology::Neighbour& parent = topology.device(device).ports[nodes.at(device).up];
    towards[device = parent.device] = parent.port;
  }
  for (auto node = nodes.lower_bound(topology.hosts()); node != nodes.end(); ++node)
    towards.emplace(node->first, node->second.up);
  return towards;
}

int planes_of(const Topology& topology, const std::vector<RouteTable>& tables,
              const std::vector<int>& hosts) {
  return std::max<int>(tables[hosts.front()].to(topology.address(hosts.back())).ports.size(), 1);
}

std::optional<SwitchTree> find_switch_tree(const Topology& topology,
                                           const std::vector<RouteTable>& tables,
                                           const std::vector<int>& hosts, int plane, int choice) {
  const int first = hosts.front();
  int farthest = first;
  int length = 0;
  for (const int host : hosts) {
    const auto path =
        host == first ? std::vector<Step>() : trace_path(topology, tables, first, host);
    if (!path) return std::nullopt;
    if (std::ssize(*path) <= length) continue;
    length = static_cast<int>(path->size());
    farthest = host;
  }
  if (length < 2) return std::nullopt;

  const std::vector<int>& planes = tables[first].to(topology.address(farthest)).ports;
  const int first_port = planes[plane % planes.size()];
  SwitchTree tree{topology.network_at(first, first_port),
                  topology.device(first).ports[first_port].device, hosts};
  for (int hop = 1, left = choice; hop < length / 2; ++hop) {
    const std::vector<int>& ports = tables[tree.root].to(topology.address(farthest)).ports;
    tree.root = topology.device(tree.root).ports[ports[left % ports.size()]].device;
    left /= static_cast<int>(ports.size());
  }

  const std::unordered_map<int, int> distances = distances_from(topology, tree.root, length);
  tree.nodes[tree.root];
  for (const int host : hosts) {
    if (!distances.contains(host)) return std::nullopt;
    for (int device = host; device != tree.root && tree.nodes[device].up == SwitchTree::kNoPort;) {
      const std::vector<Topology::Neighbour>& ports = topology.device(device).ports;
      std::vector<int> nearer = span_of(0, static_cast<int>(ports.size()));
      std::erase_if(nearer, [&](int port) {
        const auto far = distances.find(ports[port].device);
        return far == distances.end() || far->second >= distances.at(device) ||
               far->first < topology.hosts();
      });
      const int turn = device == host ? link_number(topology, first, first_port) : choice;
      const Topology::Neighbour& parent =
          ports[tree.nodes[device].up = nearer[turn % nearer.size()]];
      std::vector<int>& down = tree.nodes[device = parent.device].down;
      down.insert(std::ranges::lower_bound(down, parent.port), parent.port);
    }
  }
  return tree;
}

}  // namespace weft
