#include "routing/notices.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

namespace weft {

std::vector<Time> Notices::delays(const Topology& topology, const std::vector<int>& changed,
                                  const DownLinks& down) const {
  const std::size_t devices = topology.devices().size();
  std::vector<Time> delays(devices, kNever);
  if (kind == Kind::none) return delays;

  using Weight = boost::property<boost::edge_weight_t, std::int64_t>;
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property, Weight>
      graph(devices + 1);
  const Time each_hop = crossing + (kind == Kind::hop_by_hop ? handling : Time{});
  for (int number = 0; number < std::ssize(topology.links()); ++number) {
    const Topology::Link& link = topology.links()[number];
    if (topology.joins_switches(link) && !std::ranges::binary_search(down, number)) {
      add_edge(link.one, link.other, Weight((link.spec.delay + each_hop).count()), graph);
    }
  }
  const std::size_t origin = devices;
  for (const int link : changed) {
    for (const int end : {topology.links()[link].one, topology.links()[link].other})
      add_edge(origin, end, Weight(0), graph);
  }
  std::vector<std::int64_t> distances(devices + 1);
  dijkstra_shortest_paths_no_color_map(
      graph, origin, boost::distance_map(distances.data()).distance_inf(kNever.count()));

  for (std::size_t device = topology.hosts(); device < devices; ++device) {
    const Time way{distances[device]};
    if (way != kNever)
      delays[device] = handling + way + (kind == Kind::direct && way > Time{} ? handling : Time{});
  }
  return delays;
}

}  // namespace weft
