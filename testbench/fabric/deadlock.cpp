#include "fabric/deadlock.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <map>

#include "weft/policy/route_selector.hpp"

namespace weft {
namespace {

struct Waiter {
  BufferId in;
  std::uint32_t cells;
  std::vector<BufferId> ways_on;
};

std::vector<Waiter> waiters_of(const Fabric& fabric) {
  const Topology& topology = fabric.scenario().topology;
  std::vector<Waiter> waiters;
  for (int number = topology.hosts(); number < std::ssize(topology.devices()); ++number) {
    const Switch& relay = fabric.relay(number);
    const RouteSelector hash(false, relay.setup().salt());
    relay.transit().for_each_resident([&](const TransitChecker::Resident& resident) {
      const Header& header = resident.arrival.packet.header;
      const Route& route = relay.setup().routes.to(header.destination);
      std::vector<int> outputs = route.ports;
      if (!relay.spec().adaptive || route.by_input) {
        outputs = {hash.select(route, header, resident.input, [](int /*port*/) { return 0U; })};
      }
      Waiter waiter{{number, resident.input, header.lane},
                    relay.port(resident.input).buffer().cells_of(header.length),
                    {}};
      for (const int output : outputs) {
        const Topology::Neighbour& far = topology.device(number).ports[output];
        waiter.ways_on.push_back({far.device, far.port, header.lane});
      }
      waiters.push_back(std::move(waiter));
    });
  }
  return waiters;
}

/// Which buffers a set of packets keeps too full for another largest packet.
class Occupancy {
 public:
  Occupancy(const Fabric& fabric, const std::vector<Waiter>& waiters) : fabric_(&fabric) {
    for (const Waiter& waiter : waiters) {
      usage_[{waiter.in.device, waiter.in.port}][waiter.in.lane] += waiter.cells;
    }
  }

  bool operator()(const BufferId& id) const {
    const auto found = usage_.find({id.device, id.port});
    if (found == usage_.end()) return false;
    const BufferSpec& buffer = fabric_->device(id.device).port(id.port).buffer();
    CreditChecker::Usage usage = found->second;
    usage[id.lane] += id.lane < buffer.lanes.data ? buffer.reserve : buffer.control_packet;
    return !CreditChecker::fits(buffer, usage);
  }

 private:
  const Fabric* fabric_;
  std::map<std::pair<int, int>, CreditChecker::Usage> usage_;
};

/// Keeps the path of a depth-first search, up to the first edge that closes a cycle.
struct CycleFinder : boost::default_dfs_visitor {
  std::vector<std::size_t>* path;
  std::vector<std::size_t>* cycle;

  void discover_vertex(std::size_t vertex, const auto& /*graph*/) { path->push_back(vertex); }
  void finish_vertex(std::size_t /*vertex*/, const auto& /*graph*/) { path->pop_back(); }
  void back_edge(const auto& edge, const auto& graph) {
    if (cycle->empty()) cycle->assign(std::ranges::find(*path, target(edge, graph)), path->end());
  }
};

}  // namespace

std::vector<BufferId> find_deadlock(const Fabric& fabric, bool at_rest) {
  std::vector<Waiter> stuck = waiters_of(fabric);
  Occupancy is_full(fabric, stuck);
  const auto can_move = [&](const Waiter& waiter) {
    return !std::ranges::all_of(waiter.ways_on, std::cref(is_full));
  };
  while (!at_rest && std::erase_if(stuck, can_move) > 0) is_full = Occupancy(fabric, stuck);

  // Numbered in order, so that the cycle found does not depend on the order of the packets.
  std::vector<BufferId> buffers;
  buffers.reserve(stuck.size());
  for (const Waiter& waiter : stuck) buffers.push_back(waiter.in);
  std::ranges::sort(buffers);
  buffers.erase(std::unique(buffers.begin(), buffers.end()), buffers.end());
  const auto number = [&](const BufferId& id) {
    return std::ranges::lower_bound(buffers, id) - buffers.begin();
  };

  boost::adjacency_list<boost::setS, boost::vecS, boost::directedS> waits_for(buffers.size());
  for (const Waiter& waiter : stuck) {
    for (const BufferId& next : waiter.ways_on) {
      if (is_full(next)) add_edge(number(waiter.in), number(next), waits_for);
    }
  }
  std::vector<std::size_t> path;
  std::vector<std::size_t> cycle;
  std::vector<boost::default_color_type> colours(buffers.size());
  depth_first_search(waits_for, CycleFinder{{}, &path, &cycle}, colours.data());

  std::vector<BufferId> found;
  found.reserve(cycle.size());
  for (const std::size_t vertex : cycle) found.push_back(buffers[vertex]);
  return found;
}

}  // namespace weft
