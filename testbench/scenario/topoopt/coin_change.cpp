// The routes of a direct-connect fabric. To each host they form a tree, which grows outwards by
// the shortest paths whose ranks fall at most once.
//
// It reaches all. Levels go by depth from host 0, so that host's shortest paths never fall; and a
// step towards host 0 adds no fall to any path.

#include <algorithm>
#include <tuple>
#include <utility>

#include "topoopt/direct_connect.hpp"

namespace weft {
namespace {

/// The routes to one host of a direct-connect fabric, as a tree of shortest paths. Hosts stand for
/// their routers here.
class Tree {
 public:
  Tree(const Topology& topology, const std::vector<std::vector<int>>& coins, int destination)
      : topology_(topology), coins_(coins), destination_(destination), branches_(topology.hosts()) {
    branches_[destination] = {destination, 0};
    for (std::vector<int> reached{destination}; !reached.empty();) {
      for (const int next : std::exchange(reached, {}))
        for_each_link(next, [&](int host, int rank) { offer(host, through(next, rank), reached); });
    }
  }

  int next(int host) const { return branches_[host].next; }

 private:
  struct Branch {
    int next = -1;
    int hops = -1;
    int falls = 0;
    int rank = 0;  // of its first link
  };

  void for_each_link(int host, auto visit) const {
    const int hosts = topology_.hosts();
    for (const Topology::Neighbour& far : topology_.device(hosts + host).ports) {
      if (far.device >= hosts) visit(far.device - hosts, topology_.level_at(far.device, far.port));
    }
  }

  bool follows_coins(int host, int next) const {
    for (auto coins = coins_.begin(); const Topology::Rings& rings : topology_.rings) {
      const int distance =
          (rings.place_of(destination_) - rings.place_of(host) + rings.size) % rings.size;
      const int coin = (*coins++)[distance];
      if (distance != 0 && rings.after(host, coin) == next) return true;
    }
    return false;
  }

  Branch through(int next, int rank) const {
    const Branch& onward = branches_[next];
    return {next, onward.hops + 1,
            onward.falls + (next != destination_ && onward.rank <= rank ? 1 : 0), rank};
  }

  void offer(int host, const Branch& branch, std::vector<int>& reached) {
    Branch& best = branches_[host];
    if (branch.falls > 1) return;
    const auto merit = [&](const Branch& each) {
      return std::tuple(follows_coins(host, each.next), -each.falls, each.rank);
    };
    if (best.hops < 0) {
      reached.push_back(host);
    } else if (best.hops < branch.hops || merit(branch) <= merit(best)) {
      return;
    }
    best = branch;
  }

  const Topology& topology_;
  const std::vector<std::vector<int>>& coins_;
  int destination_;
  std::vector<Branch> branches_;  // by host
};

}  // namespace

std::vector<int> coin_change(const Topology::Rings& rings) {
  std::vector<int> first_coins(rings.size);
  std::vector<int> reached{0};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    for (const int stride : rings.strides) {
      for (const int coin : {stride, rings.size - stride}) {
        const int distance = (reached[at] + coin) % rings.size;
        if (distance == 0 || first_coins[distance] != 0) continue;
        first_coins[distance] = coin;
        reached.push_back(distance);
      }
    }
  }
  return first_coins;
}

std::vector<RouteTable> direct_connect_routes(const Topology& topology) {
  const int hosts = topology.hosts();
  std::vector<std::vector<int>> coins(topology.rings.size());
  std::ranges::transform(topology.rings, coins.begin(), coin_change);
  std::vector<std::map<int, std::vector<int>>> destinations(hosts);  // by host, and the next
  for (int to = 0; to < hosts; ++to) {
    const Tree tree(topology, coins, to);
    for (int host = 0; host < hosts; ++host) {
      if (host != to) destinations[host][tree.next(host)].push_back(to);
    }
  }

  // Local port i serves the router's port i.
  std::vector<RouteTable> tables(2 * static_cast<std::size_t>(hosts));
  for (int host = 0; host < hosts; ++host) {
    const auto degree = static_cast<int>(topology.device(host).ports.size());
    for (const auto& [next, those] : destinations[host]) {
      Route route{span_of(0, degree)};
      std::erase_if(route.ports, [&, next = next](int port) {
        return topology.device(hosts + host).ports[port].device != hosts + next;
      });
      tables[host].set(those, route);
      tables[hosts + host].set(those, route);
    }
    tables[host].set(host, {.ports = span_of(0, degree)});
    tables[hosts + host].set(host, {.ports = span_of(degree, degree), .by_input = true});
  }
  return tables;
}

}  // namespace weft
